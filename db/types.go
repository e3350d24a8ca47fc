package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// ID is a row's id. Zero is NULL, so it equals nothing in a comparison.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// Value implements driver.Valuer.
func (id ID) Value() (driver.Value, error) {
	if id == 0 {
		return nil, nil
	}
	return int64(id), nil
}

// Scan implements sql.Scanner.
func (id *ID) Scan(src any) error {
	n, _, err := integerOf(src)
	*id = ID(n)
	return err
}

// integerOf is sql.NullInt64's Scan without its reflection, which the columns of STRICT tables do not need.
func integerOf(src any) (n int64, isSet bool, err error) {
	if n, isSet = src.(int64); !isSet && src != nil {
		err = fmt.Errorf("found %T in place of an integer", src)
	}
	return n, isSet, err
}

// Time is stored as Unix milliseconds. The zero time is NULL.
type Time struct{ time.Time }

// Plus returns the time d later.
func (t Time) Plus(d time.Duration) Time { return Time{t.Add(d)} }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	if t.IsZero() {
		return nil, nil
	}
	return t.UnixMilli(), nil
}

// Scan implements sql.Scanner.
func (t *Time) Scan(src any) error {
	n, isSet, err := integerOf(src)
	if *t = (Time{}); isSet {
		t.Time = time.UnixMilli(n).UTC()
	}
	return err
}

// Strings is stored as a JSON array.
type Strings []string

// Value implements driver.Valuer.
func (s Strings) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]string{}, s...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (s *Strings) Scan(src any) error {
	var text sql.NullString
	if err := text.Scan(src); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), s)
}

// IDs is passed to a query as a JSON array, for json_each.
type IDs []ID

// Value implements driver.Valuer.
func (ids IDs) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]ID{}, ids...))
	return string(text), err
}

// Priority orders the queue: the lowest is taken first.
type Priority int64

// PriorityNames are the priorities' names, by value.
var PriorityNames = []string{"urgent", "high", "normal", "low"}

func (p Priority) String() string { return PriorityNames[p] }
