package db

import (
	"context"
	"database/sql"
	"errors"
)

// preparedConn is the writer's connection. It prepares each statement once,
// which the driver's own cache does not do for writes. It ignores a caller's
// cancellation, because interrupting one statement would undo every operation
// that shares its transaction.
type preparedConn struct {
	*sql.Conn
	statements map[string]*sql.Stmt
}

func (c *preparedConn) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	statement, err := c.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

// Close finishes the statements first. SQLite would otherwise stay open, and
// leave the latest writes in the write-ahead log instead of the file.
func (c *preparedConn) Close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.Conn.Close())
}

func (c *preparedConn) run(query string) error {
	_, err := c.ExecContext(context.Background(), query)
	return err
}

func (c *preparedConn) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := c.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Exec(args...)
}

func (c *preparedConn) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := c.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

func (c *preparedConn) QueryRowContext(_ context.Context, query string, args ...any) *sql.Row {
	statement, err := c.prepared(query)
	if err != nil {
		// Only database/sql can make a Row that carries the error.
		return c.Conn.QueryRowContext(context.Background(), query, args...)
	}
	return statement.QueryRow(args...)
}
