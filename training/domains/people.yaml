things:
  employee: person
  project: name 0.3
  sponsor: person 0.3
  budget: code
  vendor: company 0.3
  invoice: code
  approver: person 0.6
  laptop: code
  mailbox: address
lists:
  role: [data analyst, designer, site engineer, accountant, recruiter, technical writer]
  goal: [replace the payroll system, open a second warehouse, cut energy use, move to a new office, retire the mainframe]
  unit: [Finance, Research, Facilities, Marketing, Procurement, Compliance]
  terms: [net 30, net 60, payment in advance, net 14]
  model: [14-inch ultrabook, mobile workstation, rugged tablet, refurbished notebook]
records:
  hire:
    about: employee
    texts:
      - "Please welcome {employee}, who joins us on {date} as a {role}. The first assignment is Project {project}. Equipment issued: {laptop}."
      - "Onboarding note. {employee} ({role}) starts {date}, is staffed on {project} and has been handed asset {laptop}."
      - "hi all, {employee} is our new {role} as of {date} and will be working on {project}. IT has set aside {laptop}."
  asset:
    about: laptop
    texts:
      - "{laptop} is a {model}. Its warranty ends on {date}."
  charter:
    about: project
    texts:
      - "Project {project} aims to {goal}. It is sponsored by {sponsor} and charged to cost centre {budget}."
      - "Kick-off minutes, {project}. {sponsor} opened the meeting as executive sponsor. The aim: {goal}. All spending goes on {budget}."
  status:
    about: project
    revised: true
    texts:
      - "Status report for {project}, {date}: go-live is now expected in {n} weeks."
      - "{date} steering update. {project} has {n} weeks left until launch."
  ledger:
    about: budget
    texts:
      - "The largest item booked on {budget} this year is invoice {invoice}."
      - "Ledger extract for {budget}: one open payable, reference {invoice}."
  bill:
    about: invoice
    texts:
      - "Invoice {invoice} from {vendor}, for {amount} GBP, was approved by {approver} on {date}."
      - "{approver} signed off {invoice} on {date}. Payee: {vendor}. Sum due: {amount}."
  account:
    about: vendor
    texts:
      - "Our terms with {vendor} are {terms}. Remittance advice goes to {mailbox}."
  reply:
    about: mailbox
    texts:
      - "From: {mailbox}\nSubject: we have moved\n\nPlease note that our offices are now in {city}."
  profile:
    about: sponsor
    texts:
      - "{sponsor} heads {unit} and has been with the company for {n} years."
      - "After {n} years here, {sponsor} now runs the {unit} department."
questions:
  - {path: [hire], answer: role, texts: ["What is {employee}'s job?", "When did {employee} start?", "{employee} role"]}
  - {path: [charter], answer: goal, texts: ["What is {project} about?", "What is the goal of Project {project}?"]}
  - {path: [bill], answer: approver, texts: ["Who approved {invoice}?"]}
  - {path: [status], answer: n, pick: latest, texts: ["What does the latest report say about the go-live of {project}?"]}
  - {path: [status], answer: n, pick: earliest, texts: ["What launch estimate did the first report on {project} give?"]}
  - {path: [hire, asset], answer: model, texts: ["What kind of laptop does {employee} have?", "When does the warranty on {employee}'s computer run out?"]}
  - {path: [hire, charter], answer: sponsor, texts: ["Who sponsors the project that {employee} works on?"]}
  - {path: [hire, status], answer: n, pick: latest, texts: ["According to the most recent update, when will {employee}'s project launch?"]}
  - {path: [charter, profile], answer: unit, texts: ["Which department does the sponsor of {project} lead?"]}
  - {path: [bill, account], answer: terms, texts: ["What payment terms apply to invoice {invoice}?"]}
  - {path: [hire, charter, profile], answer: unit, texts: ["What does the executive backing {employee}'s project run?", "Which department is headed by the sponsor of the project {employee} joined?"]}
  - {path: [charter, ledger, bill], answer: approver, texts: ["Who approved the invoice charged to {project}?", "Which vendor billed Project {project}?"]}
  - {path: [bill, account, reply], answer: city, texts: ["Where has the issuer of {invoice} moved its offices to?"]}
  - {path: [ledger, charter, profile], answer: unit, texts: ["Which department's head sponsors the project that {invoice} was charged to?"]}
  - {path: [hire, charter, ledger, bill], answer: approver, texts: ["Who signed off the invoice on the cost centre of {employee}'s project?"]}
  - {path: [charter, ledger, bill, account], answer: terms, texts: ["What are our payment terms with the supplier that invoiced {project}?"]}
  - {path: [hire, asset], answer: date, texts: ["Whose laptop warranty ends first, that of {employee} or of {employee2}?"]}
  - {path: [charter, profile], answer: n, texts: ["Who has been with the company longer, the sponsor of {project} or the sponsor of {project2}?"]}
