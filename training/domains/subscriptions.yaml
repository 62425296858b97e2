# A software vendor: support tickets, subscriptions, accounts and bugs.
staffed: false
linked: true
things: {ticket: SUP-99999, sub: sub_%%%%%%%% 0.3, bug: ENG-9999 0.4, account: company 0.7, plan: <word>-99 0.85, build: v9.99.9 0.8, staff: person 0.88}
roles: {agent: staff, rep: staff, csm: staff, dev: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  issue: [login loops // repeated sign-ins, exports time out // slow exports, webhooks fire twice // duplicate webhooks, charts are blank // empty charts, invites bounce // bouncing invites]
  client: [Android, iOS, Firefox, Safari, Windows, Linux]
  module: [auth, scheduler, search, billing, sync]
  cause: [race condition, stale cache, memory leak, bad migration]
  sector: [insurance, freight, retail, education, mining]
  topic: [The status page, Trial conversion, The on-call rota, Churn]
  state: [is under review, came up at stand-up, needs an owner, looks steady]
records:
  ticket:
    about: ticket
    texts:
      - "{ticket} | {city} user on {client} | {issue} | subscription {sub} | bug {bug} | assignee {agent.mail}"
      - "From: {agent.mail}\nSubject: {ticket}\n\nI've taken this. The {city} team on {sub} say {issue} on {client}. Linked to bug {bug}."
      - "{agent}: picking up {ticket}, {issue} on {client} in {city}. they're on {sub}, and it's bug {bug} again"
  order:
    about: sub
    texts:
      - "Subscription {sub} puts {account} on the {plan} plan at {amount} a year. {rep} closed the sale."
      - "subscription: {sub}\ncustomer: {account}\nplan: {plan}\nannual fee: {amount}\nsold by: {rep.mail}"
      - "Deal won! {rep} signed {account} for {plan}, worth {amount} annually. Billing has it as {sub}."
  defect:
    about: bug
    texts:
      - "{bug}: {cause} in the {module} module. First seen in release {build}. The fix is with {dev}."
      - "bug={bug} module={module} cause={cause} introduced={build} developer={dev.mail}"
      - "{dev} is fixing {bug}, a {cause} that got into {module} with {build}. Unrelated to {other_bug}."
  crm:
    about: account
    texts: ["{account} is a {sector} business headquartered in {city}. Its success manager is {csm}.", "Account: {account}\nIndustry: {sector}\nHQ: {city}\nSuccess manager: {csm.mail}"]
  tier:
    about: plan
    texts: ["The {plan} plan keeps backups for {n} days and allows {amount} API calls.", "{plan} | backups {n} days | API quota {amount}"]
  release:
    about: build
    texts: ["Release {build} shipped on {date}, signed off by {staff}.", "{date} deploy ok version={build} approver={staff.mail}"]
  dir:
    about: staff
    texts: ["{staff} ({staff.mail}) works in the {city} office, extension {n}, and reports to {boss}.", "Name: {staff}\nMail: {staff.mail}\nOffice: {city}\nExt: {n}\nManager: {boss.mail}"]
  review:
    about: sub
    revised: true
    texts: ["{date}: {staff} reviewed usage on {sub} and counted {n} active seats.", "Usage review {sub}\nDate: {date}\nSeats: {n}\nBy: {staff.mail}"]
filler: ["{topic} {state}.", "{topic} {state}, as of {weekday}."]
noise: ["Demo day in {city} moves to {weekday}. {topic} {state}.", "{other_account} sent cupcakes after the webinar."]
questions:
  - {path: [ticket], answer: bug, texts: ["Which bug is {ticket} linked to?", "What bug explains {issue} on {client} in {city}?"]}
  - {path: [order], answer: amount, texts: ["What's the annual fee on {sub}?", "How much is {sub} a year?"]}
  - {path: [ticket, agent>dir], answer: n, texts: ["What extension is the assignee of {ticket} on?", "{ticket} has stalled. What extension do I ring?"]}
  - {path: [ticket, defect], answer: cause, texts: ["What caused the bug behind {ticket}?", "Root cause of {issue} on {client} in {city}?"]}
  - {path: [defect, bug>ticket.bug], answer: agent, texts: ["Who has the ticket about the {cause} in {module}?", "Who handles the ticket linked to {bug}?"]}
  - {path: [ticket, order, crm], answer: sector, texts: ["What industry is the customer on {ticket} in?", "Which sector is the firm with {issue} on {client} in {city} in?"]}
  - {path: [ticket, order, tier], answer: n, texts: ["How long are backups kept on the plan of the subscription in {ticket}?", "A {city} user on {client} reports {issue}. How long do we keep their backups?"]}
  - {path: [ticket, defect, release], answer: date, texts: ["When did the release that introduced the bug in {ticket} ship?", "When did we ship the version that led to {issue} on {client} in {city}?"]}
  - {path: [ticket, defect, dev>dir], answer: city, texts: ["Which office is the developer fixing {ticket} in?", "Where does the person fixing the bug behind {issue} on {client} in {city} sit?"]}
  - {path: [ticket, order, rep>dir], answer: boss, texts: ["Who manages whoever sold the subscription in {ticket}?", "{ticket} suggests mis-selling. Who is the seller's boss?"]}
  - {path: [order, crm, csm>dir], answer: n, texts: ["Extension of the success manager for the customer on {sub}?", "{sub} is unpaid. What's the success manager's extension?"]}
  - {path: [defect, release, staff>dir], answer: city, texts: ["Where is the approver of the release that brought in {bug} based?", "Which office signed off the release with the {cause} in {module}?"]}
  - {path: [ticket, order, crm, csm>dir], answer: city, texts: ["Where is the success manager for the customer on {ticket} based?", "A user in {city} reports {issue} on {client}. Which office is their success manager in?"]}
  - {path: [ticket, defect, release, staff>dir], answer: n, texts: ["Extension of whoever approved the release that introduced the bug in {ticket}?", "Who signed off the version behind {ticket}? I need their extension."]}
  - {path: [ticket, defect, dev>dir, boss>dir], answer: city, texts: ["Where does the manager of the developer on the bug in {ticket} work?", "Which office is the boss of whoever's fixing {issue} on {client} in {city} in?"]}
  - {path: [order, crm, csm>dir, boss>dir], answer: n, texts: ["{sub} may cancel. What extension is their success manager's boss on?", "Extension of the manager of the CSM for the account holding {sub}?"]}
  - {path: [defect, bug>ticket.bug, order, crm], answer: city, texts: ["Where is the customer hit by {bug} headquartered?", "Where's the HQ of the customer who reported the {cause} in {module}?"]}
  - {path: [ticket, order], answer: plan, texts: ["Are {ticket} and {ticket2} on the same plan?", "Compare the plans behind {ticket} and {ticket2}."]}
  - {path: [defect, release], answer: date, texts: ["Which shipped first, {bug} or {bug2}?", "Is the release that introduced {bug} older than that for {bug2}?"]}
  - {path: [ticket, sub>review], answer: n, pick: latest, texts: ["Latest seat count for the subscription in {ticket}?", "How many seats does the firm with {issue} on {client} in {city} use now?"]}
  - {path: [review, staff>dir], answer: city, pick: latest, texts: ["Where is the latest reviewer of {sub} based?", "Which office did the most recent usage review of {sub}?"]}
  - {path: [ticket, sub>review, staff>dir], answer: boss, pick: earliest, texts: ["Who manages the first person to review usage on the subscription in {ticket}?", "Who is the boss of the earliest usage reviewer for {ticket}?"]}
