# A payroll bureau: pay queries, payslips, pay runs, client employers and pension schemes.
linked: true
things: {query: PQ#99999|pq-9999, slip: 9999/^^/999, run: run_%%%%%% 0.6, worker: person 0.3, client: company 0.8, scheme: <Family> Pension Trust|<Word> Retirement Fund 0.8, staff: person 0.9}
roles: {assignee: staff, preparer: staff, approver: staff, owner: staff, admin: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  issue: [overtime missing // unpaid overtime, wrong tax code // tax code error, paid twice // double payment, holiday pay short // holiday shortfall, bonus omitted // missing bonus, sick pay not applied // missing sick pay]
  post: [welder, cashier, porter, chef, forklift driver, receptionist, cleaner]
  month: [January, March, April, June, August, September, November]
  cycle: [weekly, fortnightly, four-weekly, monthly]
  topic: [Year-end filing, The timesheet import, Bank cut-off, Leaver processing, The variance report]
  remark: [needs a second checker, ran late again, reconciled first time, changes next tax year]
records:
  ticket:
    about: query
    texts:
      - "To: {assignee.mail}\nSubject: {query} {issue}\n\nThis one is yours. A {post} rang to dispute payslip {slip} and would like a call back."
      - "[{query}] status=open reason=\"{issue}\" caller={post} payslip={slip} assignee={assignee.mail}"
      - "#helpdesk {assignee}: picking up {query}, {issue} for a {post}. the payslip is {slip}, will look after lunch"
  payslip:
    about: slip
    texts:
      - "PAY ADVICE {slip}\nEmployee: {worker}\nPeriod: {month}\nNet pay: {amount}\nPay run: {run}"
      - "{worker} took home {amount} for {month}. Payslip {slip} was produced in pay run {run}."
      - "slip,{slip},employee,{worker},period,{month},net,{amount},batch,{run}"
  payrun:
    about: run
    texts:
      - "Pay run {run} for {client} was prepared by {preparer} and approved by {approver}. It paid {n} people."
      - "INFO {run} committed client=\"{client}\" headcount={n} prepared_by={preparer.mail} approved_by={approver.mail}"
      - "From: {approver.mail}\nSubject: {run} approved\n\nThanks to {preparer} for preparing this. All {n} payments for {client} can go."
  employee:
    about: worker
    texts: ["{worker} lives in {city} and is enrolled in {scheme}, contributing {amount} a year.", "Employee: {worker}\nHome: {city}\nPension: {scheme}\nYearly contribution: {amount}"]
  contract:
    about: client
    texts: ["{client} pay their people {cycle}. {owner} owns the account; the default pension is {scheme}.", "Client: {client}\nFrequency: {cycle}\nAccount owner: {owner.mail}\nDefault scheme: {scheme}"]
  pension:
    about: scheme
    texts: ["Contributions must reach {scheme} within {n} days. {admin} administers it for us.", "{scheme} | remit within {n} days | administrator {admin.mail}"]
  dir:
    about: staff
    texts: ["{staff} ({staff.mail}) is in {city} on extension {n}. Line manager: {boss}.", "cn: {staff}\nmail: {staff.mail}\noffice: {city}\next: {n}\nmanager: {boss.mail}"]
  fee:
    about: client
    revised: true
    texts: ["From {date} our fee to {client} is {amount}, as negotiated by {approver}.", "Fee review {date}\nClient: {client}\nFee: {amount}\nNegotiator: {approver.mail}"]
filler: ["{topic} {remark}.", "We heard on {weekday} that it {remark}."]
noise: ["Timesheets from {city} are due by noon on {weekday}.", "{topic} {remark}; ask {other_staff}."]
questions:
- {path: [ticket], answer: assignee, texts: ["Who has {query}?", "Who is assigned the {post}'s {issue}?"]}
- {path: [payslip], answer: amount, texts: ["What is the net pay on {slip}?", "How much did {slip} pay out?"]}
- {path: [ticket, slip>payslip], answer: worker, texts: ["Whose payslip is {query} about?", "What is the name of the {post} with the {issue}?"]}
- {path: [payslip, slip>ticket.slip], answer: issue, texts: ["Why is {worker}'s {month} payslip disputed?", "What was wrong with {worker}'s pay for {month}?"]}
- {path: [payrun, approver>dir], answer: n, texts: ["Extension of the approver of {run}?", "I need whoever approved {run}. Which extension?"]}
- {path: [ticket, slip>payslip, run>payrun], answer: approver, texts: ["Who approved the pay run behind {query}?", "Who approved the run that produced the payslip with the {post}'s {issue}?"]}
- {path: [ticket, slip>payslip, worker>employee], answer: scheme, texts: ["Which pension is the employee in {query} enrolled in?", "What scheme does the {post} with the {issue} belong to?"]}
- {path: [ticket, assignee>dir, boss>dir], answer: n, texts: ["{query} needs escalating. What is the assignee's manager's extension?", "Extension for the boss of whoever has the {post}'s {issue}?"]}
- {path: [payslip, run>payrun, client>contract], answer: cycle, texts: ["How often does the client behind {slip} pay?", "What is the pay frequency of the client whose run produced {worker}'s {month} payslip?"]}
- {path: [payslip, run>payrun, preparer>dir], answer: city, texts: ["Which office is the preparer of the run containing {slip} in?", "Where does the person who prepared {worker}'s {month} pay sit?"]}
- {path: [payslip, worker>employee, scheme>pension], answer: n, texts: ["How soon must the pension money on {slip} be remitted?", "How many days does the scheme of the employee on {slip} give us?"]}
- {path: [payrun, client>contract, owner>dir], answer: boss, texts: ["Who manages the account owner for {run}?", "Who does the owner of the client paid in {run} report to?"]}
- {path: [ticket, slip>payslip, run>payrun, client>contract], answer: owner, texts: ["Who owns the client account that {query} concerns?", "A {post} reported {issue}. Who is the account owner for that client?"]}
- {path: [ticket, slip>payslip, run>payrun, preparer>dir], answer: n, texts: ["Extension of whoever prepared the run for the payslip in {query}?", "What extension is the preparer of the run with the {post}'s {issue} on?"]}
- {path: [ticket, slip>payslip, worker>employee, scheme>pension], answer: admin, texts: ["Who administers the pension of the employee in {query}?", "Who looks after the pension scheme of the {post} with the {issue}?"]}
- {path: [payslip, run>payrun, client>contract, scheme>pension], answer: n, texts: ["What is the remittance deadline of the default scheme of the client behind {slip}?", "{slip} came from a client's run. How many days does that client's default pension allow?"]}
- {path: [payslip, worker>employee, scheme>pension, admin>dir], answer: city, texts: ["Where is the pension administrator for the employee on {slip} based?", "Which office administers the scheme of the person paid by {slip}?"]}
- {path: [payslip, run>payrun], answer: approver, texts: ["Did one person approve the runs for both {slip} and {slip2}?", "Who approved {slip}, and who {slip2}?"]}
- {path: [ticket, slip>payslip], answer: amount, texts: ["Which concerns the higher net pay, {query} or {query2}?", "Compare take-home on the payslips in {query} and {query2}."]}
- {path: [fee, approver>dir], answer: city, pick: latest, texts: ["Where does the negotiator of {client}'s current fee work?", "Which office is the person who negotiated the latest fee for {client} in?"]}
- {path: [payslip, run>payrun, client>fee], answer: amount, pick: latest, texts: ["What fee do we now charge the client behind {slip}?", "Latest fee for the client whose run produced {slip}?"]}
- {path: [payrun, client>fee], answer: amount, pick: earliest, texts: ["What did we first charge the client of {run}?", "Original fee for the client paid in {run}?"]}
