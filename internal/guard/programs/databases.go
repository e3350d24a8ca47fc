package programs

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/sql"
	"belay/internal/guard/wordlist"
)

const (
	dropsDatabase  = "Drops or empties a database"
	resetsDatabase = "Resets a database or undoes its migrations, with the data"
)

var databaseDangers = []row{
	{"dropdb dropuser pg_dropcluster pg_resetwal memcflush", "", "", dropsDatabase},
	{"mysqladmin mariadb-admin", "... drop|shutdown", "", dropsDatabase},
	{"pg_restore", "-c|--clean", "-l|--list", "Drops a database's tables to restore others"},
	{"mongorestore mongoimport", "--drop", "", "Drops a database's collections to restore others"},
	{"redis-cli valkey-cli keydb-cli", "flushall|flushdb|shutdown, cluster reset", "", dropsDatabase},
	{"etcdctl", "del --prefix|--from-key", "", dropsDatabase},
	{"influx", "delete, bucket delete", "", dropsDatabase},
	{"kafka-topics kafka-topics.sh", "--delete", "", "Deletes a topic with its messages"},
	{"kafka-consumer-groups kafka-consumer-groups.sh", "--delete*, --reset-offsets --execute", "", "Moves or deletes the offsets of consumers"},
	{"nodetool", "clearsnapshot|decommission|removenode|assassinate", "", "Deletes a database's snapshots or one of its nodes"},
	{"sqlite-utils", "drop-table|drop-view", "", dropsDatabase},
	{"dbt", "--full-refresh", "", "Rebuilds tables from nothing"},
	{"rabbitmqctl rabbitmqadmin", "reset|force_reset|purge*|delete*", "", "Deletes queues or their messages"},
	{"celery", "purge", "", "Deletes queued jobs"},
	{"kafka-delete-records kafka-delete-records.sh kafka-streams-application-reset.sh", "", "", "Deletes the messages of a topic"},
	{"rq", "empty", "", "Deletes queued jobs"},
}

// resetTasks are the names that task runners give to resetting a database.
const resetTasks = "db:drop*|db:reset*|db:purge*|db:wipe|db:truncate*|db:migrate:reset|db:*:undo:all|db:schema:load|db:structure:load|db:seed:replant|db:nuke|db:fresh"

var migrationDangers = []row{
	{"prisma", "migrate reset, db push --force-reset|--accept-data-loss, migrate diff --shadow-database-url*", "", resetsDatabase},
	{"rails rake sequelize sequelize-cli hanami", "... " + resetTasks + "|db:setup, db:migrate version=0, db:rollback step=*", "... step=1", resetsDatabase},
	{"artisan sail ace", "... migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate, ... migrate:rollback --step*|--batch*", "--step=1", resetsDatabase},
	{"manage.py django-admin django", "flush|reset_db|reset_schema, migrate * zero", "", resetsDatabase},
	{"alembic flask", "downgrade base, db downgrade base, db drop*|reset", "--sql", resetsDatabase},
	{"console doctrine symfony", "... doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d, ... doctrine:fixtures:load", "--append|--dump-sql", resetsDatabase},
	{"mix", "... ecto.drop|ecto.reset, ecto.rollback --all", "", resetsDatabase},
	{"typeorm typeorm-ts-node-* mikro-orm", "schema:drop|schema:fresh|migration:fresh", "", resetsDatabase},
	{"knex", "migrate:rollback --all", "", resetsDatabase},
	{"drizzle-kit", "drop, push --force", "", resetsDatabase},
	{"supabase diesel sqlx cargo dotnet dotnet-ef wp", "db|database reset|drop|clean, sqlx|ef database reset|drop, ef database update 0, migration revert|redo --all|-a, site empty", "", resetsDatabase},
	{"flyway liquibase", "clean|dropall|drop-all", "", resetsDatabase},
	{"mvn mvnw gradle gradlew", "... flyway:clean|flywayclean|liquibase:dropall", "", resetsDatabase},
	{"goose dbmate migrate sea-orm-cli atlas", "... reset|drop|fresh, ... down-to 0, ... down -all, schema clean", "create|new", resetsDatabase},
	{"migrate", "... down", "... down *, create", resetsDatabase},
	{"hasura", "migrate apply ... all --down*, migrate apply --down=all, migrate delete", "", resetsDatabase},
	{"drush", "sql-drop|sql:drop|sql-sync|sql:sync|sql-create|sql:create|site-install|site:install|si", "", resetsDatabase},
	{"wp", "db import, search-replace", "--export*", "Rewrites a site's database"},
	{"artisan", "queue:clear|queue:flush|horizon:clear", "", "Deletes queued jobs"},
	{"meteor", "reset", "", resetsDatabase},
}

// databaseFamily is the clients that take queries.
func databaseFamily(name string) reader {
	switch name {
	case "psql", "pgcli":
		return sqlClient("c command", "f file", "d dbname h host p port U username v set o P F")
	case "mysql", "mariadb", "mycli", "mysqlsh":
		return sqlClient("e execute", "", "u user h host P port D database S")
	case "sqlcmd":
		return sqlClient("Q q", "i", "S U P d")
	case "cqlsh", "cockroach", "clickhouse", "clickhouse-client", "snowsql", "trino", "spark-sql", "usql", "influx", "surreal":
		return sqlClient("e execute q query c", "f file", "")
	case "wrangler", "prisma":
		return sqlClient("command", "file", "")
	case "pg_dump", "pg_dumpall", "mysqldump", "mariadb-dump":
		return dump
	case "bq", "turso", "sqlplus", "supabase", "cypher-shell", "typeorm":
		return func(c *call) { c.runSQL(append(parse(c.args, "").operands, c.Stdin.Text)...) }
	case "sqlite3", "sqlite", "duckdb", "litecli", "sqlite-utils":
		return sqlite
	case "mongo", "mongosh":
		return sqlClient("eval", "f file", "")
	case "redis-cli", "valkey-cli", "keydb-cli":
		return redis
	}
	return nil
}

// sqlClient reads a client by the options that take a query, a file and anything else.
func sqlClient(queries, files, others string) reader {
	return func(c *call) {
		o := parse(c.args, queries+" "+files+" "+others)
		c.runSQL(append(o.values(queries), c.Stdin.Text)...)
		if query := o.value(queries); query != "" && shell.KnownStart(query) == "" {
			c.unknown("Runs a query that cannot be known before it runs: " + query)
		}
		c.runSQLFiles(o.values(files)...)
		if slices.Contains(c.Readers, c.name) { // one query writes the statements of the next
			c.print(sql.Quoted(o.value(queries)) + c.out.Text)
		}
	}
}

// dropsItsTables stands for a dump that drops each table before it makes it again.
const dropsItsTables = "DROP TABLE IF EXISTS;\n"

func dump(c *call) {
	o := parse(c.args, "f file F d h p U u P n t T")
	c.write(o.values("f file")...)
	drops := o.has("c clean")
	if !strings.HasPrefix(c.name, "pg_") {
		drops = !o.has("t no-create-info skip-add-drop-table")
	}
	if drops {
		c.out.Text += "\n;" + dropsItsTables
	}
}

func (c *call) runSQL(scripts ...string) {
	for _, script := range scripts {
		if shell.Downloaded.In(script) && shell.KnownStart(strings.TrimSpace(script)) == "" {
			c.danger(runsDownload)
		}
		if _, line, ok := strings.Cut(script, `\! `); ok {
			line, _, _ = strings.Cut(line, "\n")
			c.runShell(line)
		}
		if harm := sql.Harm(script); harm != "" {
			c.danger(harm)
		}
	}
}

func (c *call) runSQLFiles(files ...string) {
	for _, file := range files {
		c.ranScript = true
		c.runSQL(c.ReadFrom(c.path(file)).Text)
	}
}

func sqlite(c *call) {
	o := parseLong(c.args, "cmd c init separator newline nullvalue")
	database := strings.TrimPrefix(o.operand(0), "file:")
	database, _, _ = strings.Cut(database, "?")
	scripts := slices.Concat(o.values("cmd c"), o.from(1), []string{c.Stdin.Text})
	c.read(database)
	for line := range strings.Lines(strings.Join(scripts, "\n")) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); strings.ToLower(verb) {
		case ".shell", ".system":
			c.runShell(rest)
		case ".read":
			c.runSQLFiles(rest)
		case ".restore":
			scripts = append(scripts, dropsItsTables)
		case ".open", "attach":
			c.read(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(` '";`, r) })...)
		case ".output", ".once", ".backup", ".save":
			c.write(strings.Trim(rest, `'"`))
		}
	}
	if !c.isScratch(database) {
		c.runSQL(scripts...)
	}
}

// isScratch reports whether a database is in memory or in a temporary directory.
func (c *call) isScratch(database string) bool {
	file := path.Clean(c.path(database))
	return database == ":memory:" || c.local() && c.view.IsTemporary(c.view.Resolve(file))
}

func redis(c *call) {
	for line := range strings.Lines(strings.ToLower(c.Stdin.Text)) {
		if wordlist.Has("flushall flushdb", first(strings.Fields(line))) {
			c.danger(dropsDatabase)
		}
	}
	script := strings.ToLower(strings.Join(c.args, " "))
	if fitsAny("del|unlink", c.args) && !shell.Known(last(c.args)) || wordlist.Matches("*eval*del*keys'* *eval*keys'*del* *eval*'flush*", script) {
		c.danger("Deletes every key that a search finds")
	}
}
