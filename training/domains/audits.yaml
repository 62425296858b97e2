# An internal audit firm: findings, engagements, controls, policies and remedial actions.
staffed: false
linked: true
things: {action: CAP-9999, finding: F99.999|fnd-9999, audit: IA/99/999 0.6, control: ^^-9.99 0.7, policy: POL-999 0.6, client: company 0.8, staff: person 0.92}
roles: {lead: staff, owner: staff, partner: staff, manager: staff, prior: policy}
aliases: {staff: {mail: address}}
lists:
  gap: [missing approvals // absent sign-offs, duplicate payments // double payments, shared passwords // shared logins, late reconciliations // overdue reconciliations]
  area: [payroll, treasury, procurement // purchasing, stores, billing]
  rating: [critical, major, minor]
  fix: [retraining, system block, second review, data cleanse]
  freq: [daily, weekly, monthly, quarterly]
  sector: [shipping, dairy, insurance, housing]
  status: [open, evidence received, deferred, closed]
  ext: ["7012", "7148", "7263", "7395", "7420", "7557", "7681"]
  paper: [Sample lists, Walkthrough notes, Lead schedules, Timesheets]
  rule: [are to be initialled, remain confidential, await indexing, shall be archived]
records:
  action:
    about: action
    texts:
    - "In response to finding {finding}, management agreed action {action}: a {fix}, budgeted at {amount}. {staff} will follow up."
    - "Action: {action}\nAddresses: {finding}\nRemedy: {fix}\nBudget: {amount}\nFollow-up: {staff.mail}\nEvidence required before closure"
    - "To: {staff.mail}\nSubject: {action}\n\nPlease follow up the {fix} agreed for {finding}. The budget is {amount}."
  finding:
    about: finding
    texts:
    - "Finding {finding} ({rating}). During audit {audit} we noted {gap} in {area}. Control {control} did not operate as designed."
    - "{finding} | audit {audit} | {area} | {gap} | rated {rating} | failed control {control}"
    - "writing up {finding} for {audit}: {gap} in {area}, {rating}. it's {control} that failed, {other_control} was fine"
  audit:
    about: audit
    texts:
    - "Engagement {audit} was performed for {client} under the lead of {lead}. Fieldwork in {city} took {n} days."
    - "Audit: {audit}\nClient: {client}\nLead auditor: {lead.mail}\nFieldwork: {city}, {n} days\nIndependence confirmed"
    - "From: {lead.mail}\n\nI will lead audit {audit} of {client}. Expect us in {city} for {n} days of fieldwork."
  control:
    about: control
    texts:
    - "Control {control} is required by policy {policy}. It is performed {freq}, and {owner} is its owner."
    - "control={control} policy={policy} frequency={freq} owner={owner.mail} listed in the key controls register"
    - "quick answer on {control}: runs {freq}, comes from {policy}, and the owner is {owner}"
  policy: {about: policy, texts: ["Policy {policy}, approved by {staff}, supersedes {prior}. Records under it shall be retained for {n} months.", "Policy: {policy}\nSupersedes: {prior}\nApprover: {staff.mail}\nRetention: {n} months"]}
  client: {about: client, texts: ["{client} is a {sector} business with its head office in {city}. The relationship partner is {partner}.", "Client {client} | sector {sector} | HQ {city} | partner {partner.mail}"]}
  dir:
    about: staff
    texts:
    - "{staff}, of our {city} office, reports to {manager} and may be reached at {staff.mail} or extension {ext}."
    - "cn: {staff}\nmail: {staff.mail}\noffice: {city}\nextension: {ext}\nmanager: {manager.mail}"
    - "{staff}; {staff.mail}; {city} office; ext. {ext}; manager {manager}"
  retest: {about: finding, revised: true, texts: ["On {date}, {staff} retested {finding} and recorded its status as {status}.", "{date} RETEST {finding} status={status} tester={staff.mail}"]}
filler: ["{paper} {rule}.", "{paper} for {area} {rule}.", "From {weekday}, {paper} {rule}."]
noise: ["Ethics training is in {city} on {weekday}. {paper} {rule}.", "{other_staff} is giving a talk on {gap} in the {sector} sector."]
questions:
- {path: [finding], answer: rating, texts: ["How is {finding} rated?", "How serious is {finding}?"]}
- {path: [audit], answer: lead, texts: ["Who led {audit}?", "Who ran the {city} audit of {client}?"]}
- {path: [finding, audit], answer: client, texts: ["Which client had {rating} {gap} in {area}?", "Whose audit raised {finding}?"]}
- {path: [finding, finding>action.finding], answer: fix, texts: ["What remedy was agreed for {finding}?", "How will the {rating} {gap} in {area} be fixed?"]}
- {path: [policy, prior>policy], answer: n, texts: ["Retention under the policy {policy} replaced?", "How long did {policy}'s predecessor keep records?"]}
- {path: [action, finding, audit], answer: lead, texts: ["Who led the audit behind {action}?", "Who led the audit whose finding {action} addresses?"]}
- {path: [action, finding, control], answer: freq, texts: ["How often does the control {action} repairs run?", "Frequency of the control that failed in {action}'s finding?"]}
- {path: [finding, audit, client], answer: sector, texts: ["What sector is the client with {rating} {gap} in {area} in?", "What industry was audited when {finding} came up?"]}
- {path: [finding, audit, lead>dir], answer: ext, texts: ["Extension of the lead on the audit that raised {finding}?", "I dispute the {rating} {gap} in {area}. How do I ring the lead auditor?"]}
- {path: [finding, control, policy], answer: staff, texts: ["Who approved the policy breached in {finding}?", "Who signed off the policy behind the {rating} {gap} in {area}?"]}
- {path: [audit, client, partner>dir], answer: city, texts: ["Where is the partner for {audit}'s client based?", "Which office is the relationship partner on {audit} in?"]}
- {path: [finding, finding>action.finding, staff>dir], answer: manager, texts: ["Who manages the person following up {finding}'s action?", "Who is the boss of whoever follows up the {rating} {gap} in {area}?"]}
- {path: [action, finding, audit, client], answer: city, texts: ["Where is the client for {action} headquartered?", "HQ of the client whose audit finding led to {action}?"]}
- {path: [action, finding, control, owner>dir], answer: ext, texts: ["{action} is late. What extension is the control owner on?", "How do I ring the owner of the control in {action}'s finding?"]}
- {path: [finding, control, policy, prior>policy], answer: staff, texts: ["Who approved the forerunner of the policy breached in {finding}?", "The {rating} {gap} in {area} broke a policy. Who approved the one it superseded?"]}
- {path: [finding, audit, client, partner>dir], answer: ext, texts: ["Extension of the partner for the client audited in {finding}?", "We found {rating} {gap} in {area}. What's the client partner's extension?"]}
- {path: [action, finding, control, policy], answer: n, texts: ["What retention period applies to {action}'s control?", "Retention in the policy behind the control in {action}'s finding?"]}
- {path: [finding, audit], answer: n, texts: ["Did {finding} or {finding2} come from the longer audit?", "Whose audit had more fieldwork, {finding}'s or {finding2}'s?"]}
- {path: [control, owner>dir], answer: city, texts: ["Do the owners of {control} and {control2} share an office?", "Are {control} and {control2} owned in the same office?"]}
- {path: [action, finding>retest], answer: status, pick: latest, texts: ["Latest status of the finding behind {action}?", "What did the last retest for {action} show?"]}
- {path: [finding, finding>retest], answer: staff, pick: earliest, texts: ["Who first retested the {rating} {gap} in {area}?", "Who did the earliest retest of {area}'s {rating} {gap}?"]}
- {path: [retest, staff>dir, manager>dir], answer: city, pick: latest, texts: ["Where is the manager of {finding}'s latest tester based?", "Office of the boss of whoever last retested {finding}?"]}
