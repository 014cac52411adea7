# Every process reports the whole queue, so its gauges take max, never sum.
groups:
  - name: nightshift
    rules:
      - alert: NightshiftDown
        expr: absent(nightshift_database_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Nightshift process is being scraped.
          description: Check that the processes run, and that NIGHTSHIFT_OPS_LISTEN is reachable from Prometheus.

      - alert: NightshiftDatabaseUnreachable
        expr: nightshift_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read PostgreSQL."
          description: It accepts and runs no job until PostgreSQL is back.

      - alert: NightshiftJobsNotStarting
        expr: max(nightshift_oldest_queued_job_seconds) > 300
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A job has waited over five minutes for a worker.
          description: Check that workers run and reach Temporal. If they are busy, add more.

      - alert: NightshiftSchedulesOverdue
        expr: max(nightshift_overdue_seconds{kind="schedule"}) > 120 or sum(rate(nightshift_schedule_errors_total[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A schedule's run is due, and has not started.
          description: Check that a worker runs, and its log. A run that is an hour late is dropped.

      - alert: NightshiftLaterRunsOverdue
        expr: max(nightshift_overdue_seconds{kind="run_at"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A job is still scheduled over five minutes after its run_at.
          description: Its project's backlog is full, or its subject or tenant is at open_jobs. GET /v1/agents/jobs?status=scheduled lists it first.

      - alert: NightshiftTemporalUnreachable
        expr: sum by (instance) (rate(temporal_request_failure_total{status_code=~"UNAVAILABLE|DEADLINE_EXCEEDED|UNAUTHENTICATED|PERMISSION_DENIED|RESOURCE_EXHAUSTED"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Temporal does not answer {{ $labels.instance }}, or refuses it.
          description: Jobs are still accepted, and run when it answers. Check Temporal, and the TEMPORAL_ key or certificate.

      - alert: NightshiftWorkflowTasksFailing
        expr: sum(rate(temporal_workflow_task_execution_failed_total[15m])) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: A worker cannot advance a workflow.
          description: Its job is stuck, not lost. If this follows an upgrade, go back to the last release.

      - alert: NightshiftJobsFailing
        expr: sum(rate(nightshift_jobs_ended_total{status="failed"}[15m])) / sum(rate(nightshift_jobs_ended_total[15m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the jobs fail.
          description: The error_code label of nightshift_jobs_ended_total says why.

      - alert: NightshiftModelRetrying
        expr: sum by (model) (rate(nightshift_model_retries_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Calls to {{ $labels.model }} keep being retried.
          description: Jobs fail when their time is up. On status 429, lower NIGHTSHIFT_MODEL_CONCURRENCY or raise the provider's limit.

      - alert: NightshiftCallbacksFailed
        expr: sum(increase(nightshift_delivery_attempts_total{kind="callback", outcome="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A callback had its last attempt and was not delivered.
          description: Once the receiver is back, POST /api/projects/{id}/callbacks/redeliver.

      - alert: NightshiftToolsFailing
        expr: max(nightshift_tools_failing) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A webhook tool's handler keeps failing.
          description: GET /api/projects/{id}/webhook-tools/deliveries?failed=true shows its answers.

      - alert: NightshiftAPIErrors
        expr: sum(rate(nightshift_http_request_duration_seconds_count{status=~"5.."}[5m])) / sum(rate(nightshift_http_request_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of the API's answers are 5xx.
          description: The API's log has each cause.
