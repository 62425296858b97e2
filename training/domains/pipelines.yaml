# A retailer's data platform: failed runs, data jobs, warehouse tables and their stewards.
things: {run: "run_%%%%%%%%|scheduled__999999", job: "load_<word>_daily|sync_<word>_v9|<word>_rollup_hourly 0.2", table: "fct_<word>_{entity}|dim_<word>_{entity}|stg_<word>__{entity} 0.3", steward: person 0.6, group: "<Word> Analytics|<Word> Data Office 0.6", inbox: address}
lists:
  entity: [orders, returns, sessions, stock_levels, customers, shipments, coupons]
  error: [schema mismatch, null key, permission denied, missing partition, query timeout, duplicate key, full disk]
  step: [extract, dedupe, join, validate, publish]
  cluster: [batch, spot, adhoc, streaming]
  source: [till receipts, web clicks, supplier feeds, loyalty scans, courier events, call centre notes, shelf sensors]
  format: [Parquet, CSV, JSON, Avro]
  class: [public, internal, confidential, restricted]
  topic: [The lineage graph, Table naming, The backfill queue, Steward training, Job scheduling, The warehouse bill]
  remark: [is covered in the onboarding guide, will be tidied after peak season, has not changed this quarter, is on the platform roadmap, gets a monthly review]
records:
  failure:
    about: run
    texts:
      - "[{date}] ERROR run={run} job={job} step={step} cluster={cluster} reason=\"{error}\""
      - "Run {run} of job {job} failed with {error} in the {step} step on the {cluster} cluster."
      - "#data-alerts schedulerbot: {error} at the {step} step, {cluster} cluster. Job {job}, run {run}."
  definition:
    about: job
    texts:
      - "job: {job}\nreads: {source}\nformat: {format}\nwrites_table: {table}"
      - "The job {job} reads {source} in {format} and writes the table {table}."
      - "-- reads {source} ({format})\n-- job {job} writes this table\nINSERT INTO {table} SELECT * FROM incoming;"
  catalog:
    about: table
    texts: ["Table {table} is classified {class} and retained for {n} months. Its steward is {steward}.", "| {table} | steward {steward} | classified {class} | retained {n} months |", "{steward} is the steward of the table {table} (classified {class}, retained {n} months)."]
  member:
    about: steward
    texts: ["{steward} works in the group {group}, from the {city} office.", "Group: {group}\nSteward: {steward}\nOffice: {city}"]
  desk:
    about: group
    texts: ["The group {group} takes requests at {inbox} and holds office hours on {weekday}.", "From: {inbox}\nTo: all@retail.example\n\nOffice hours for {group} are on {weekday}. Send requests to this address."]
  rows:
    about: table
    revised: true
    texts: ["Row count of {table} on {date}: {amount}.", "{date} profiler table={table} row_count={amount}"]
  runtime:
    about: job
    revised: true
    texts: ["On {date} the runtime of {job} was {n} minutes.", "{date},{job},runtime,{n} min"]
filler: ["{topic} {remark}.", "{colleague} says that the {cluster} cluster {remark}.", "Guidance on {format} files {remark}."]
noise: ["The {cluster} cluster restarts on {weekday}; no job should notice.", "{colleague} gives a talk in {city} on avoiding {error}.", "Every new table of {source} needs a steward before launch."]
questions:
  - {path: [definition], answer: table, texts: ["Which table does the job {job} write?", "{job} output table"]}
  - {path: [failure, job>definition], answer: table, texts: ["Which table is written by the job that failed in run {run}?", "Which table is written by the job that failed with {error} in the {step} step on the {cluster} cluster?"]}
  - {path: [failure, job>definition, table>catalog], answer: steward, texts: ["Who is the steward of the table written by the job of run {run}?", "Who is the steward of the table whose job failed with {error} in the {step} step on the {cluster} cluster?"]}
  - {path: [failure, job>definition, table>catalog, steward>member], answer: group, texts: ["Which group has the steward of the table written by the job that failed in {run}?", "A job failed with {error} in the {step} step on the {cluster} cluster. In which group does the steward of its table work?"]}
  - {path: [definition, table>catalog, steward>member], answer: city, texts: ["In which office is the steward of the table that {job} writes?", "In which office is the steward of the table written by the job that reads {source} in {format}?"]}
  - {path: [definition, table>catalog, steward>member, group>desk], answer: inbox, texts: ["At what address does the group of the steward of the table written by {job} take requests?", "Where do requests go for the group of the steward whose table is written from {source} in {format}?"]}
  - {path: [catalog, steward>member, group>desk], answer: weekday, texts: ["When does the group of the steward of {table} hold office hours?", "{table} steward's group, office hours"]}
  - {path: [catalog, table>definition.table, job>failure.job], answer: error, texts: ["With what error did the job that writes {table} fail?", "What was the reason for the failed run of the job that writes the table {table}?"]}
  - {path: [failure, job>definition, table>rows], answer: amount, pick: latest, texts: ["What is the latest row count of the table written by the job of run {run}?", "What is the latest row count of the table whose job hit {error} in the {step} step on the {cluster} cluster?"]}
  - {path: [failure, job>runtime], answer: n, pick: earliest, texts: ["What is the earliest runtime recorded for the job of run {run}?", "What was the first recorded runtime of the job that failed with {error} in the {step} step on the {cluster} cluster?"]}
  - {path: [definition, table>catalog], answer: n, texts: ["Which job writes the table that is retained longer, {job} or {job2}?", "Are the tables written by {job} and {job2} retained equally long?"]}
  - {path: [failure, job>definition, table>catalog], answer: steward, texts: ["Do the tables written by the jobs of {run} and {run2} have the same steward?", "Who are the stewards of the tables whose jobs failed in {run} and {run2}?"]}
