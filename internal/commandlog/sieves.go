package commandlog

import (
	"context"
	"fmt"

	"belay/db"
)

// blocksAtOnce keeps the job short, and is still more rows than can arrive between two of its runs.
const blocksAtOnce = 32

// Sieve sums up the blocks of the log that have filled, for text searches.
func (s *Service) Sieve(ctx context.Context) error {
	head, err := s.Store.SievedLength(ctx)
	if err != nil {
		return err
	}
	var sieves []db.AddSieveParams
	blocks := min((head.Length-head.Sieved)/db.SieveBlock, blocksAtOnce)
	for i := range blocks {
		more, err := s.Store.SievesOfBlock(ctx, head.Sieved+i*db.SieveBlock)
		if err != nil {
			return err
		}
		sieves = append(sieves, more...)
	}
	if blocks <= 0 {
		return nil
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		for _, sieve := range sieves {
			if err := tx.AddSieve(ctx, sieve); err != nil {
				return err
			}
		}
		return tx.SetSievedLength(ctx, head.Sieved+blocks*db.SieveBlock)
	})
}

// sieveFault says which rows a search could pass over, because their sieve is not what they make. It is "" if none.
func sieveFault(ctx context.Context, q *db.Queries) (string, error) {
	head, err := q.SievedLength(ctx)
	if err != nil {
		return "", err
	}
	if head.Sieved > head.Length {
		return "rows that are yet to come count as summed up for searches", nil
	}
	for after := int64(0); after < head.Sieved; after += db.SieveBlock {
		sieves, err := q.SievesOfBlock(ctx, after)
		if err != nil {
			return "", err
		}
		for _, sieve := range sieves {
			if isStored, err := q.HasSieve(ctx, db.HasSieveParams(sieve)); err != nil {
				return "", err
			} else if !isStored {
				return fmt.Sprintf("the summary that searches read of rows %d to %d was changed", sieve.FirstID, sieve.LastID), nil
			}
		}
	}
	return "", nil
}
