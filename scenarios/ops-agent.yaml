description: An agent works through an incident in eight turns. The history grows, so the prompt cache decides the speed.
system: >-
  You are the operations agent of an online shop. You can call these tools: list_alerts, read_log, query_database,
  list_deploys, read_runbook, run_job_command and read_metrics. Take one step at a time. After each result, say
  what it shows and which tool you will call next. Read the runbook before you change anything, and prefer the
  smallest change that can be undone.
max_tokens: 128
turns:
  - user: >-
      The checkout service has been returning errors since about 02:10, and the on-call phone will not stop. Find out
      why, fix it if that is safe, and tell me what you did.
    reply: >-
      I will start with the alerts, to see what fired first and whether checkout is the cause or a victim. Calling
      list_alerts for the last hour.
  - tool: list_alerts
    result: |
      time   severity  service    alert                          value
      02:04  warning   orders-db  connections above 80%          412 of 500
      02:09  critical  orders-db  connections exhausted          500 of 500
      02:10  critical  checkout   error rate above 5%            23%
      02:11  warning   checkout   p95 latency above 2 s          9.8 s
      02:13  warning   payments   queue depth rising             1840
      02:15  warning   gateway    upstream timeouts              checkout
      02:21  info      reports    nightly export still running   21 min
    reply: >-
      The database ran out of connections a minute before checkout began to fail, so checkout is probably a victim. I
      will confirm that in its log. Calling read_log for checkout.
  - tool: read_log
    result: |
      02:09:41 WARN  pool: waited 4800 ms for a connection (20 of 20 in use)
      02:09:58 ERROR order failed: timeout acquiring a connection after 5000 ms
      02:10:02 ERROR pool: could not open a connection: too many clients already
      02:10:03 WARN  retrying the order (attempt 2 of 3)
      02:10:09 ERROR pool: could not open a connection: too many clients already
      02:10:15 WARN  health check failed: database not reachable within 2000 ms
      02:10:31 INFO  circuit breaker for orders-db is now open
      02:11:01 INFO  circuit breaker for orders-db is now half open
      02:11:06 ERROR probe failed: too many clients already
      (the last three lines repeat 19 times)
    reply: >-
      Checkout is within its own pool limit, and the database is refusing it. Something else holds the connections.
      Calling query_database to group the sessions by application and state.
  - tool: query_database
    result: |
      [
        {"application": "reports-export", "state": "idle in transaction", "sessions": 371, "oldest": "24 min"},
        {"application": "reports-export", "state": "active", "sessions": 8, "oldest": "2 s"},
        {"application": "checkout", "state": "active", "sessions": 60, "oldest": "5 s"},
        {"application": "payments", "state": "idle", "sessions": 40, "oldest": "9 min"},
        {"application": "inventory", "state": "idle", "sessions": 18, "oldest": "3 min"},
        {"application": "admin", "state": "active", "sessions": 3, "oldest": "1 s"}
      ]
    reply: >-
      The nightly export holds 379 of the 500 connections, nearly all idle inside a transaction. That looks like a
      leak. Calling list_deploys to see whether the export changed recently.
  - tool: list_deploys
    result: |
      yesterday 16:42  reports-export  v2.8.0  export each region in parallel
        - one worker for each region and day, in place of a single loop
        - each worker opens its own connection
        - the connection is closed when the whole export ends
      yesterday 11:05  checkout        v5.3.1  new wording on the receipt page
      two days ago     inventory       v1.9.4  update the time zone data
      five days ago    reports-export  v2.7.3  add the refunds column
    reply: >-
      Version 2.8.0 opens a connection for each worker and closes none until the end, and tonight was its first run.
      Before I stop it, I need to know that this is safe. Calling read_runbook for reports-export.
  - tool: read_runbook
    result: |
      reports-export
      Owner: the data team. Runs at 02:00. Finance reads its output at 08:00.
      The job only reads from orders-db. It writes to a temporary folder, and renames that folder when it has finished.
      Stopping: safe at any time. A partial export is never published.
      Rerunning: safe. A run takes about 40 minutes. Do not start one after 06:30, when order traffic rises.
      Rolling back: the on-call engineer may roll back without approval, and must tell the owner.
      Never restart orders-db to clear connections: payments in flight would be lost.
    reply: >-
      The runbook allows both stopping and rolling back, and there is time for a rerun. I will not touch the database
      itself. Calling run_job_command to stop the export, roll back to 2.7.3 and start it again.
  - tool: run_job_command
    result: |
      02:31:10 stop requested for reports-export
      02:31:12 379 workers signalled
      02:31:19 all workers ended; temporary folder removed
      02:31:20 rolling back from v2.8.0 to v2.7.3
      02:31:48 rollback complete; checksum verified
      02:31:50 reports-export started (v2.7.3)
      02:31:52 connected to orders-db with 2 sessions
      02:32:30 exported region 1 of 12
    reply: >-
      The export is running again on the old version with two sessions. I will check that the services have recovered
      before I report. Calling read_metrics for the last five minutes.
  - tool: read_metrics
    result: |
      time   db connections  checkout errors  checkout p95  payments queue
      02:30  500             24%              9.9 s         3120
      02:31  288             19%              7.2 s         3260
      02:32  126             2%               1.1 s         2410
      02:33  121             0%               0.4 s         980
      02:34  119             0%               0.3 s         45

      Failed orders between 02:09 and 02:32: 1,312. Charged without an order: 0.
      The incident is over. Write the report: cause, impact, what was done, and what should follow.
    max_tokens: 256
