package notify

import (
	"errors"
	"fmt"
	"net/url"
)

// Unreachable describes a failed request without its address, which may hold a secret.
func Unreachable(service string, err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return fmt.Errorf("%s could not be reached: %w", service, err)
}
