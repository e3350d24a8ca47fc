version: "2"
sql:
  - engine: sqlite
    schema: migrations
    queries: queries
    gen:
      go:
        package: db
        out: .
        output_db_file_name: queries_gen.go
        output_models_file_name: models_gen.go
        omit_unused_structs: true
        omit_sqlc_version: true
        query_parameter_limit: 3
        initialisms: [id, url]
        overrides:
          # A column's name gives its Go type.
          - { column: "*.id", go_type: { type: ID } }
          - { column: "*.*_id", go_type: { type: ID } }
          - { column: "*.*_at", go_type: { type: Time } }
          - { column: "*.is_*", go_type: { type: bool } }
          - { column: "*.*_hash", go_type: { type: byte, slice: true } }
          - { column: "*.*_list", go_type: { type: Strings } }

          - { column: projects.level, go_type: belay/internal/guard.Level }
          - { column: "task*.priority", go_type: { type: Priority } }
          - { column: "task*.status", go_type: belay/internal/api.Status }
          - { column: "question*.state", go_type: belay/internal/api.QuestionState }
          - { column: approvals.state, go_type: belay/internal/api.ApprovalState }
          - { column: approvals.kind, go_type: belay/internal/guard.Kind }
          - { column: approvals.rule, go_type: belay/internal/guard.Rule }
          - { column: command_sieves.bits, go_type: belay/internal/sieve.Sieve }
          - { column: command_log.outcome, go_type: belay/internal/api.Outcome }
          - { column: command_log.verdict, go_type: belay/internal/guard.Verdict }
          - { column: command_log.kind, go_type: belay/internal/guard.Kind }
          - { column: command_log.rule, go_type: belay/internal/guard.Rule }
