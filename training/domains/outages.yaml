# A software firm's engineering team: incidents, changes, tickets, services and mail.
staffed: false
linked: true
things: {inc: INC-9999|inc99999, chg: CHG999999|cr-9999 0.15, tkt: ^^^-9999 0.2, svc: <word>-api|<word>d|<word>_worker 0.8, host: <word>-99|k8s-<word>9 0.8, cust: company 0.75, eng: person 0.9}
roles: {ic: eng, author: eng, rev: eng, owner: eng, boss: eng}
aliases: {eng: {mail: address}}
lists:
  sign: [502 errors // bad gateways, OOM kills // out-of-memory crashes, p99 spikes // slow responses, login failures // failed sign-ins, queue backlog, stale reads, TLS errors]
  area: [checkout, search, billing, exports, mobile, dashboards]
  edit: [index rebuild, library bump // dependency upgrade, flag flip, schema migration, cache resize]
  lang: [Go, Rust, Java, Python, Elixir]
  plan: [Starter, Growth, Enterprise, Legacy]
  desk: [Loft, Dock Street, Basement, East Wing, Garden Floor]
  topic: [Alert tuning, The runbook rewrite, Log retention, The failover drill]
  remark: [slipped a sprint, needs an owner, is mostly done, is blocked on budget]
records:
  inc:
    about: inc
    texts:
      - "Postmortem {inc}: {sign} hit {area} for {n} minutes. Caused by {chg}. {ic} was commander; {cust} reported it."
      - "{date} pager event, state RESOLVED, all checks green: {inc} area={area} symptom={sign} mins={n} cause={chg} commander={ic.mail} reporter={cust}"
      - "From: {ic.mail}\nSubject: {inc}\nI ran this one. {cust} reported {sign} in {area}, {n} minutes in all. We traced it to {chg}."
  chg:
    about: chg
    texts:
      - "change {chg}\nAuthor: {author.mail}\nReviewed-by: {rev.mail}\n\n{svc}: {edit}\nTested on staging, safe to roll back.\nCloses {tkt}"
      - "{author} shipped {chg}, the {edit} on {svc} asked for in {tkt}. {rev} approved it."
      - "<{author.mail}> merging my {edit} for {svc} as {chg} (ticket {tkt}), thanks {rev} for the review"
  tkt:
    about: tkt
    texts:
      - "Ticket {tkt}, requested by {cust} and filed by {eng}, was sized at {n} points in sprint planning."
      - "| {tkt} | feature request | customer {cust} | filed by {eng.mail} | {n} points |"
      - "From: {eng.mail}\nI filed {tkt} for {cust}, {n} points. Not a duplicate of {other_tkt}."
  svc:
    about: svc
    texts: ["{svc} is written in {lang}, runs on {host} and is owned by {owner}.", "service: {svc}\nlanguage: {lang}\ncluster: {host}\nowner: {owner.mail}"]
  host:
    about: host
    texts: ["Cluster {host} has {n} nodes in the {city} data centre.", "cluster={host} dc={city} nodes={n}"]
  cust:
    about: cust
    texts: ["{cust} are on the {plan} plan. Their support engineer is {eng}.", "Account: {cust}\nPlan: {plan}\nSupport: {eng.mail}"]
  dir:
    about: eng
    texts: ["{eng} <{eng.mail}>, {desk} office, ext. {n}, reports to {boss}.", "cn: {eng}\nmail: {eng.mail}\noffice: {desk}\next: {n}\nmanager: {boss.mail}"]
  rota:
    about: svc
    revised: true
    texts: ["{date} pager for {svc} handed to {eng.mail}", "From {date}, {eng} is on call for {svc}."]
  ping: {about: tkt, times: [0, 1], texts: ["bot: {tkt} was moved to another board column on {weekday}", "anyone else getting double notifications for {tkt}?"]}
filler: ["{topic} {remark}.", "Standup on {weekday}: {topic} {remark}.", "The {lang} builds for {area} are still flaky."]
noise: ["Deploy freeze for {area} starts {weekday}.", "{other_eng} is giving a talk on {lang}."]
questions:
- {path: [inc], answer: n, texts: ["How long did {inc} last?", "How many minutes were lost in {inc}?"]}
- {path: [chg], answer: rev, texts: ["Who reviewed {chg}?", "Who signed off {chg}?"]}
- {path: [inc, chg>chg], answer: author, texts: ["Whose change caused {sign} in {area}?", "Who wrote the change behind the {area} {sign}?"]}
- {path: [inc, ic>dir], answer: desk, texts: ["Where does the commander of {inc} sit?", "Office of whoever ran {inc}?"]}
- {path: [chg, chg>inc.chg], answer: n, texts: ["How long was the outage from the {edit} on {svc}?", "The {svc} {edit} broke things. For how many minutes?"]}
- {path: [inc, chg>chg, svc>svc], answer: lang, texts: ["What language is the service behind {inc} in?", "Language of the service touched by the change that caused {inc}?"]}
- {path: [inc, chg>chg, rev>dir], answer: n, texts: ["Extension of whoever approved the cause of {sign} in {area}?", "We had {sign} in {area}. What extension is the change's reviewer on?"]}
- {path: [inc, chg>chg, author>dir], answer: boss, texts: ["Who manages the author of the change behind {inc}?", "Whom does the engineer who caused {inc} report to?"]}
- {path: [inc, cust>cust, eng>dir], answer: desk, texts: ["Where is the support engineer of the customer who saw {sign} in {area}?", "Which office supports whoever reported the {area} {sign}?"]}
- {path: [chg, tkt>tkt, cust>cust], answer: plan, texts: ["What plan is the customer who wanted {chg} on?", "Plan of the customer on the ticket that {chg} closed?"]}
- {path: [chg, svc>svc, host>host], answer: city, texts: ["Which data centre did {chg} land in?", "Where is the cluster of the service changed by {chg}?"]}
- {path: [tkt, tkt>chg.tkt, svc>svc], answer: owner, texts: ["Who owns the service changed for {tkt}?", "{tkt} was closed by a change. Who owns that service?"]}
- {path: [inc, chg>chg, svc>svc, host>host], answer: n, texts: ["How many nodes has the cluster behind the {area} {sign}?", "A change caused {sign} in {area}. How big is its service's cluster?"]}
- {path: [inc, chg>chg, svc>svc, owner>dir], answer: n, texts: ["{inc} is back. What is the service owner's extension?", "Extension of the owner of the service whose change caused {inc}?"]}
- {path: [inc, chg>chg, tkt>tkt, cust>cust], answer: plan, texts: ["What plan is the customer whose request led to {inc} on?", "Plan of the customer on the ticket for the change behind {inc}?"]}
- {path: [inc, chg>chg, author>dir, boss>dir], answer: desk, texts: ["Where does the boss of whoever caused the {area} {sign} sit?", "Office of the manager of the author of the change behind {sign} in {area}?"]}
- {path: [chg, tkt>tkt, eng>dir, boss>dir], answer: n, texts: ["Extension of the manager of whoever filed the ticket for {chg}?", "Someone filed a request for {chg}. What is their boss's extension?"]}
- {path: [inc, chg>chg], answer: svc, texts: ["Did {inc} and {inc2} start in the same service?", "Which services' changes caused {inc} and {inc2}?"]}
- {path: [chg, tkt>tkt], answer: n, texts: ["Which closed the bigger ticket, {chg} or {chg2}?", "Compare the points for {chg} and {chg2}."]}
- {path: [rota, eng>dir], answer: n, pick: latest, texts: ["Extension of whoever is now on call for {svc}?", "{svc} is down. What extension has the latest pager holder?"]}
- {path: [chg, svc>rota], answer: eng, pick: earliest, texts: ["Who was first on call for the service in {chg}?", "Earliest pager holder for what {chg} touched?"]}
- {path: [inc, chg>chg, svc>rota], answer: eng, pick: latest, texts: ["Who is now on call for the service behind the {area} {sign}?", "Who last took the pager for the service that caused {sign} in {area}?"]}
