# A management consultancy: code-named engagements, clients, leads and reporting lines.
things: {project: Project <Word>|Operation <Word> 0.95, client: company 0.85, consultant: person 0.7, manager: person 0.8, partner: person 0.8, practice: <Word> Practice|<Family> Group 0.7, mail: address, owner: company 0.7}
roles: {lead: consultant, challenger: consultant, forerunner: project, mentor: manager}
lists:
  brief: [post-merger integration // combining two businesses, procurement savings // cheaper buying, a carve-out // selling off a division, a pricing reset // changing what it charges, shared services design // pooling back offices]
  sector: [grocery // food retail, reinsurance // insurance, rail freight // cargo trains, generics // medicines, broadband // telecoms]
  tongue: [Polish, Korean, Welsh, Tamil, Finnish]
  state: [on track, slipping, paused, over budget, awaiting sign-off]
  topic: [Bench time, The slide library, Partner travel, Client feedback, The promotion round, Utilisation]
  remark: [came up at the away day, worries a few managers, is being benchmarked, has no clear lead yet, goes to the next steering group]
records:
  kickoff:
    about: project
    texts:
      - "We have won {brief} for {client}, the {sector} business. Internally please say only {project}. {lead} runs it day to day and {challenger} will red-team the findings. It builds on {forerunner}."
      - "From: {other_mail}\nCc: {other_partner}\nSubject: staffing, {project}\n\n{other_consultant} is no longer free, so {lead} takes the helm at {client} ({sector}), with {challenger} as second reader. Scope is {brief}, picking up where {forerunner} stopped."
      - "Pipeline minutes, {date}. Unlike {other_client}, {client} has signed. The work, {brief} in {sector}, follows on from {forerunner} and is called {project}. Agreed: {challenger} to review, {lead} to lead."
  dossier:
    about: client
    texts: ["{client}, headquartered in {city}, is a subsidiary of {owner}. It competes with {other_client}. The relationship sits with {partner}.", "Before you call anyone at {client}, clear it with {partner}. Head office is in {city}; {owner} bought them after a bid from {other_client} fell through."]
  bio:
    about: consultant
    texts:
      - "{consultant} came to us from {other_client}, lives in {city} and reports to {manager}. Career coaching is with {mentor}. Write to {mail}."
      - "Previously under {other_manager}, {consultant} ({mail}) now answers to {manager}, works from home in {city} and is coached by {mentor}."
  promotion:
    about: manager
    texts: ["Congratulations to {manager}, who steps up to principal in {practice}, reporting to {partner}. Fluent {tongue} came in handy on {other_project}.", "{partner} gains a direct report: {manager}, a {tongue} speaker, replaces {other_manager} in {practice}."]
  election:
    about: partner
    texts: ["Elected to the partnership after {n} years, {partner} keeps a desk in {city}.", "A {city} resident with {n} years at the firm, {partner} is often confused with {other_partner}."]
  charter:
    about: practice
    texts: ["Spun out of {other_practice}, {practice} has {n} staff and holds its huddle each {weekday}.", "team: {practice}\nheadcount: {n}\nhuddle: {weekday}\nshares a floor with: {other_practice}"]
  steering:
    about: client
    revised: true
    texts: ["Steering group, {date}: the {client} account is {state}. Fees are now put at {amount}.", "As of {date} we expect to bill {amount} to {client}, whose account, unlike that of {other_client}, is {state}."]
  timesheet: {about: mail, texts: ["From: {mail}\nCc: {other_mail}\n\nI have {n} days of leave left. Can I carry them over?", "Reminder sent to {mail}: holiday balance {n} days."]}
  aside: {about: client, times: [0, 1], texts: ["The {client} closing dinner is on {weekday}. {other_manager} is paying.", "Whoever left the {client} deck on the printer: {other_consultant} has shredded it."]}
filler: ["{topic} {remark}.", "{topic} {remark}, we heard on {weekday}."]
noise: ["{other_partner} speaks in {city} on {brief}.", "Line managers: {topic} {remark}."]
questions:
  - {path: [kickoff], answer: lead, texts: ["Who is in charge of {project}?", "{project} lead?"]}
  - {path: [kickoff, client>dossier], answer: city, texts: ["Where is the customer behind {project} based?", "Where is the {sector} firm that hired us for {brief} based?"]}
  - {path: [kickoff, lead>bio, manager>promotion], answer: partner, texts: ["Who is the boss of the boss of the person heading {project}?", "Who manages the manager of whoever heads our {sector} job on {brief}?"]}
  - {path: [kickoff, lead>bio, manager>promotion, partner>election], answer: city, texts: ["Where is the manager's manager of the {project} lead based?", "Take the person in charge of the {sector} work on {brief}. Where is their boss's boss based?"]}
  - {path: [kickoff, challenger>bio, mentor>promotion], answer: tongue, texts: ["What language does the mentor of the person checking {project} know?", "Which language is spoken by the mentor of the reviewer on the {sector} engagement about {brief}?"]}
  - {path: [kickoff, forerunner>kickoff, client>dossier, partner>election], answer: n, texts: ["How long has the partner who looks after the customer of the predecessor of {project} been with us?", "{project} continues an earlier job. What is the tenure of the account partner for that job's customer?"]}
  - {path: [kickoff, lead>bio, manager>promotion, practice>charter], answer: n, texts: ["How big is the unit that the boss of the {project} lead belongs to?", "How many people work in the unit of the supervisor of the lead on the {sector} job about {brief}?"]}
  - {path: [kickoff, challenger>bio, mail>timesheet], answer: n, texts: ["How much time off does the reviewer of {project} still have?", "How much vacation remains for whoever checks the {sector} work on {brief}?"]}
  - {path: [bio, consultant>kickoff.lead, client>dossier], answer: owner, texts: ["Who owns the customer whose engagement is headed by {mail}?", "What is the parent company of the client whose job the user of {mail} leads?"]}
  - {path: [kickoff, client>steering], answer: state, pick: latest, texts: ["How are things going at present with the customer behind {project}?", "Latest account status of the {sector} firm that hired us for {brief}?"]}
  - {path: [kickoff, forerunner>kickoff, client>steering], answer: amount, pick: earliest, texts: ["What was the first revenue forecast for the customer of the job before {project}?", "What did we first expect to earn from the client of the predecessor of {project}?"]}
  - {path: [kickoff, lead>bio], answer: manager, texts: ["Do the heads of {project} and {project2} have the same boss?", "Are the leads of {project} and {project2} managed by one person?"]}
  - {path: [kickoff, client>dossier, partner>election], answer: n, texts: ["Whose account partner has served longer, the customer's on {project} or on {project2}?", "Compare the tenure of the partners who look after the clients of {project} and {project2}."]}
