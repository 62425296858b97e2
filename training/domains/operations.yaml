things:
  incident: code
  service: name 0.15
  reporter: person 0.1
  change: code
  author: address 0.3
  host: code 0.2
  site: name 0.8
  manager: person 0.6
  squad: name 0.6
lists:
  symptom: [timeouts at checkout, a flood of 502 errors, stale search results, dropped messages, a full disk, slow logins]
  edit: [raised the pool size, rotated the certificates, upgraded the driver, removed a cache layer, changed the retry policy]
  language: [Go, Rust, Python, Java, Kotlin]
  power: [diesel generators, battery banks, a second grid feed]
filler:
  - Dashboards were checked and alerts acknowledged.
  - The runbook was followed as written.
  - This review is blameless and focuses on systems.
records:
  alert:
    about: incident
    texts:
      - "{incident}: {reporter} noticed {symptom} in {service} on {date}."
      - "[{date}] {reporter}: seeing {symptom} on {service}, opening {incident}"
  postmortem:
    about: incident
    texts:
      - "Postmortem for {incident}. The outage lasted {n} minutes. Its root cause was change {change}."
      - "We traced {incident} back to {change} and rolled it back after {n} minutes."
  commit:
    about: change
    texts:
      - "{change} {edit}. Submitted by {author} and deployed to {host}."
      - "Change request {change}, author {author}. Target machine: {host}. Summary: {edit}."
  inventory:
    about: host
    texts:
      - "Server {host} has {n} cores and is racked at the {site} data centre."
      - "asset {host} | location {site} | cores {n}"
  facility:
    about: site
    texts:
      - "The {site} facility stands outside {city} and is backed by {power}."
  directory:
    about: author
    texts:
      - "{author} reports to {manager} and is based in {city}."
      - "Directory entry. Mailbox: {author}. Line manager: {manager}. Office: {city}."
  registry:
    about: service
    texts:
      - "{service} is written in {language} and owned by the {squad} squad."
  rota:
    about: squad
    revised: true
    texts:
      - "From {date}, on-call duty for {squad} is run from {city}."
questions:
  - {path: [alert], answer: symptom, texts: ["What did {reporter} notice?", "What were the symptoms of {incident}?"]}
  - {path: [postmortem], answer: change, texts: ["What caused {incident}?", "root cause {incident}"]}
  - {path: [directory], answer: manager, texts: ["Who does {author} report to?"]}
  - {path: [registry], answer: language, texts: ["What language is {service} written in?"]}
  - {path: [alert, postmortem], answer: change, texts: ["Which change caused the outage that {reporter} reported?", "What was the root cause of the {service} incident?"]}
  - {path: [postmortem, commit], answer: author, texts: ["Who submitted the change that caused {incident}?"]}
  - {path: [registry, rota], answer: city, pick: latest, texts: ["Where is on-call currently run from for the squad that owns {service}?"]}
  - {path: [alert, postmortem, commit], answer: author, texts: ["Who wrote the change behind the incident {reporter} raised?", "Whose change broke {service}?"]}
  - {path: [postmortem, commit, directory], answer: manager, texts: ["Who manages the engineer whose change caused {incident}?"]}
  - {path: [postmortem, commit, inventory], answer: site, texts: ["In which data centre is the server that got the change behind {incident}?"]}
  - {path: [commit, postmortem, alert], answer: reporter, texts: ["Who first noticed the outage caused by {author}'s change?"]}
  - {path: [alert, postmortem, commit, directory], answer: manager, texts: ["Who is the line manager of the author of the change that caused the problem {reporter} saw?"]}
  - {path: [postmortem, commit, inventory, facility], answer: power, texts: ["What backs up the facility housing the machine involved in {incident}?"]}
  - {path: [alert, postmortem], answer: n, texts: ["Which outage lasted longer, the one {reporter} reported or the one {reporter2} reported?"]}
