package commandlog

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"belay/db"
)

// Head is the end of a chain. Its hash stands for every row up to there.
type Head struct {
	Length int64
	Hash   [sha256.Size]byte
}

func (h Head) String() string { return fmt.Sprintf("%d:%x", h.Length, h.Hash) }

// UnmarshalText reads what String wrote.
func (h *Head) UnmarshalText(text []byte) error {
	length, digits, _ := strings.Cut(strings.TrimSpace(string(text)), ":")
	n, lengthErr := strconv.ParseUint(length, 10, 63)
	hash, hashErr := hex.DecodeString(digits)
	if lengthErr != nil || hashErr != nil || len(hash) != sha256.Size {
		return fmt.Errorf("%q is not a head: a row's number, a colon and 64 hexadecimal digits", text)
	}
	*h = Head{int64(n), [sha256.Size]byte(hash)}
	return nil
}

func headAt(length int64, hash []byte) Head {
	head := Head{Length: length}
	copy(head.Hash[:], hash)
	return head
}

// then is the head after one more row. Logs in use depend on this encoding: it can never change.
func (h Head) then(row *db.CommandLog) Head {
	hasExitCode := int64(0)
	if row.ExitCode.Valid {
		hasExitCode = 1
	}
	content := append(make([]byte, 0, 1024), h.Hash[:]...)
	for _, number := range [...]int64{
		int64(row.ID), int64(row.ProjectID), int64(row.AgentID), int64(row.CallID), int64(row.ApprovalID),
		row.CalledAt.UnixMilli(), row.HappenedAt.UnixMilli(), row.ReceivedAt.UnixMilli(),
		hasExitCode, row.ExitCode.Int64, row.Lost,
	} {
		content = binary.BigEndian.AppendUint64(content, uint64(number))
	}
	for _, text := range [...]string{
		row.Event, row.Agent, row.Owner, row.Task, string(row.Verdict), string(row.Outcome), string(row.Kind),
		row.Tool, string(row.Rule), row.Change, row.Reason, row.Dir, row.Command,
	} {
		content = append(binary.BigEndian.AppendUint64(content, uint64(len(text))), text...)
	}
	return Head{int64(row.ID), sha256.Sum256(content)}
}
