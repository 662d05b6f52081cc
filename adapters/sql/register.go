// Package sql calls procedures and runs queries on SQL Server, PostgreSQL and SQLite, from a send port or by polling.
package sql

import "example.com/waybill/engine"

// resultType is the built-in message type of the rows that a call returns.
const resultType = "SqlCallerResult"

// Register adds the sql adapters and their authentications.
func Register(r *engine.Registry) {
	engine.RegisterSender[SendSettings](r, "sql", "Calls a procedure or runs a query, in a transaction.")
	engine.RegisterReceiver[PollSettings](r, "sql", "Polls a procedure or a query; its rows become one message.")
	engine.RegisterAuthentication[SQLServer](r, "sqlserver", "A SQL Server or Azure SQL database.")
	engine.RegisterAuthentication[Postgres](r, "postgres", "A PostgreSQL database.")
	engine.RegisterAuthentication[SQLite](r, "sqlite", "A SQLite database file.")
}
