package secret_test

import (
	"testing"

	"belay/internal/secret"
)

func TestASignatureServesOneKeyPurposeAndSubject(t *testing.T) {
	key := []byte("key")
	signed := secret.Sign(key, "download", "7-100")
	if subject, ok := secret.Verify(key, "download", signed); !ok || subject != "7-100" {
		t.Errorf("%s verifies as %q, %v", signed, subject, ok)
	}
	for _, other := range []string{
		"", "-", "7-100", signed[:len(signed)-1], "8" + signed[1:],
		secret.Sign(key, "unsubscribe", "7-100"), secret.Sign([]byte("other"), "download", "7-100"),
	} {
		if _, ok := secret.Verify(key, "download", other); ok {
			t.Errorf("%q verifies", other)
		}
	}
}
