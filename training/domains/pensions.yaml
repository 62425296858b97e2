# A pensions administrator: member requests, employers, schemes, funds and actuarial valuations.
linked: true
things: {case: PA/9999/999|pen999999, member: person 0.1, employer: company 0.55, scheme: <Word> Retirement Plan|<Family> Pension Trust 0.55, fund: ^^^99^ 0.65, actuary: <Family> Actuarial|<Family> & <Family> LLP 0.8, officer: person 0.85}
roles: {secretary: officer, liaison: officer, manager: officer, predecessor: scheme}
aliases: {officer: {mail: address}}
lists:
  request: [a transfer value // a transfer quote, early retirement // retiring early, a divorce split // pension sharing, a lump sum // a cash payment, a refund, ill-health benefits, added years]
  route: [letter, telephone // phone, web portal // website, fax, branch visit]
  job: [welder, librarian, bus driver, chemist, bookkeeper, caretaker, midwife]
  status: [deferred, active, retired, suspended]
  accrual: [1/49, 1/54, 1/60, 1/70, 1/80, 1/100]
  asset: [index-linked gilts, global equities, property, corporate bonds, infrastructure]
  item: [Benefit statements, Nomination forms, Trustee minutes, Life certificates]
  handling: [are issued each spring, require a second check, are retained indefinitely, go by second-class post]
records:
  case:
    about: case
    texts:
      - "Dear {member},\nWe acknowledge your request by {route} for {request}. Please quote {case}. Your caseworker is {officer}."
      - "Case: {case}\nMember: {member}\nSeeks: {request}\nReceived by: {route}\nCaseworker: {officer.mail}"
      - "{date} workflow opened {case} for {member}, asking for {request} via {route}; allocated to {officer.mail}"
  member:
    about: member
    texts:
      - "{member} joined through {employer} as a {job}, has {n} months of service and saves in fund {fund}. Status: {status}."
      - "{member} | {status} | {job} | employer {employer} | service {n} months | invested in {fund}"
      - "File note: {member}, {job} with {employer}, is shown as {status}. Service verified at {n} months; savings are in fund {fund}."
  employer:
    about: employer
    texts:
      - "{employer} participates in the {scheme} and runs its payroll from {city}. Our liaison officer is {liaison}."
      - "Employer: {employer}\nScheme: {scheme}\nPayroll site: {city}\nLiaison: {liaison.mail}"
      - "From: {liaison.mail}\n\nAs liaison for {employer}, I confirm that their {city} payroll remits to the {scheme}."
  scheme:
    about: scheme
    texts:
      - "The {scheme}, successor to the {predecessor}, accrues at {accrual}. Its default fund is {fund} and its secretary {secretary}."
      - "Scheme: {scheme}\nReplaced: {predecessor}\nAccrual: {accrual}\nDefault fund: {fund}\nSecretary: {secretary.mail}"
      - "Resolved: that the {scheme} replace the {predecessor}, with accrual of {accrual}, {fund} as default fund, and {secretary} as secretary."
  fund:
    about: fund
    texts: ["Fund {fund} invests in {asset} and carries an annual charge of {n} basis points.", "FACTSHEET {fund}\nHoldings: {asset}\nCharge: {n} bp\nSee also: {other_fund}"]
  valuation:
    about: scheme
    revised: true
    texts: ["As at {date}, {actuary} put the deficit of the {scheme} at {amount}.", "Valuation {date}\nScheme: {scheme}\nActuary: {actuary}\nDeficit: {amount}", "Trustees, the {date} valuation by {actuary} leaves the {scheme} short by {amount}."]
  actuary:
    about: actuary
    texts: ["{actuary} practise from {city} and charge a retainer of {amount}.", "Adviser: {actuary}\nOffice: {city}\nRetainer: {amount}"]
  staff:
    about: officer
    texts: ["{officer}, {city} office. Telephone extension {n}; {officer.mail}. Responsible to {manager}.", "name={officer}; mail={officer.mail}; office={city}; ext={n}; manager={manager.mail}"]
staffed: false
filler: ["{item} {handling}.", "It was noted on {weekday} that {item} {handling}."]
noise: ["A retirement seminar will be held in {city} on {weekday}.", "{other_officer} reminds colleagues: {item} {handling}."]
questions:
  - {path: [case], answer: officer, texts: ["Who is the caseworker on {case}?", "Who has the {route} request for {request}?"]}
  - {path: [scheme], answer: accrual, texts: ["What is the accrual rate of the {scheme}?", "How fast does the {scheme} accrue?"]}
  - {path: [case, member>member], answer: n, texts: ["How much service has the member in {case}?", "Someone asked by {route} for {request}. How long is their service?"]}
  - {path: [member, fund>fund], answer: asset, texts: ["What does {member}'s own fund invest in?", "What assets hold the {status} {job}'s savings?"]}
  - {path: [employer, scheme>scheme], answer: secretary, texts: ["Who is secretary of the scheme {employer} is in?", "Who is the scheme secretary for {employer}?"]}
  - {path: [case, member>member, employer>employer], answer: city, texts: ["Where is the payroll for {case} run?", "Payroll site of the employer of the member who asked by {route} for {request}?"]}
  - {path: [case, member>member, fund>fund], answer: n, texts: ["What charge does the member in {case} pay on their own fund?", "We had a {route} request for {request}. What does that member's fund charge?"]}
  - {path: [case, officer>staff, manager>staff], answer: n, texts: ["{case} has stalled. What extension is the caseworker's manager on?", "Extension of the boss of whoever has the {route} request for {request}?"]}
  - {path: [member, employer>employer, scheme>scheme], answer: accrual, texts: ["At what rate does {member}'s pension accrue?", "Accrual rate in the scheme of the {status} {job}'s employer?"]}
  - {path: [member, employer>employer, liaison>staff], answer: n, texts: ["Extension of our liaison with {member}'s employer?", "The {status} {job} is missing contributions. What's the liaison's extension?"]}
  - {path: [employer, scheme>scheme, predecessor>scheme], answer: accrual, texts: ["What was the accrual in the scheme that {employer}'s scheme replaced?", "Accrual under the predecessor plan for {employer}?"]}
  - {path: [member, member>case.member, officer>staff], answer: city, texts: ["Which office is dealing with {member}'s request?", "Where is the caseworker on the {status} {job}'s case?"]}
  - {path: [case, member>member, employer>employer, scheme>scheme], answer: accrual, texts: ["What accrual rate do I use for {case}?", "Which accrual rate applies to the {route} request for {request}?"]}
  - {path: [case, member>member, employer>employer, liaison>staff], answer: city, texts: ["Where is our liaison with the employer of the member in {case}?", "Which office has the employer liaison for {case}?"]}
  - {path: [member, employer>employer, scheme>scheme, fund>fund], answer: asset, texts: ["What does the default fund of {member}'s employer's scheme hold?", "What is the {status} {job}'s default fund invested in?"]}
  - {path: [member, employer>employer, scheme>scheme, secretary>staff], answer: n, texts: ["{member} wants to appeal. What's the scheme secretary's extension?", "Extension of the secretary of the {status} {job}'s scheme?"]}
  - {path: [employer, scheme>scheme, predecessor>scheme, fund>fund], answer: n, texts: ["What does the default fund of the forerunner of {employer}'s scheme charge?", "{employer}'s plan replaced another. What is the charge on that one's default fund?"]}
  - {path: [case, member>member], answer: n, texts: ["Who has longer service, the member in {case} or in {case2}?", "Compare length of service for {case} and {case2}."]}
  - {path: [member, employer>employer], answer: scheme, texts: ["Are {member} and {member2} in the same scheme?", "Which schemes cover {member} and {member2}?"]}
  - {path: [member, employer>employer, scheme>valuation], answer: amount, pick: latest, texts: ["What is the latest deficit of {member}'s scheme?", "How short was the {status} {job}'s scheme when last valued?"]}
  - {path: [employer, scheme>valuation], answer: actuary, pick: earliest, texts: ["Who first valued the scheme {employer} is in?", "Who did the earliest valuation of {employer}'s plan?"]}
  - {path: [valuation, actuary>actuary], answer: city, pick: latest, texts: ["Where is the firm that last valued the {scheme}?", "Where is the {scheme}'s most recent actuary based?"]}
