# `prefect deploy --all` makes these two deployments. docs/operations.md has the steps.
# Relative paths start at the folder that you deploy from. `job` takes every option of `efire run`.
# Set no concurrency_limit: runs take turns by themselves, and a crash can leave Prefect's slot taken for good.
name: efire

definitions:
  work_pool: &work_pool
    name: efire
    job_variables:
      env:
        DO_NOT_TRACK: "1"
        PREFECT_SERVER_ANALYTICS_ENABLED: "false"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
        PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"

deployments:
  - name: nightly
    entrypoint: efire.flows.resolve:resolve
    schedules:
      - cron: "0 2 * * *"
    work_pool: *work_pool
    parameters:
      job:
        mentions: [data/mentions]
        kb: [data/kb.tsv]
        out: out
        keep: 30
        max_changed: 0.5

  - name: weekly
    entrypoint: efire.flows.evaluate:evaluate
    schedules:
      - cron: "0 6 * * 1"
    work_pool: *work_pool
    parameters:
      evaluation:
        out: out
        gold: data/gold.tsv
