# A tax advisory practice: advice memos, rulings that supersede rulings, advisers and client groups.
things: {memo: adv-99-9999|TM/9999/^, ruling: Rul. 2099-999|TD 2099/99|IV ^ 9 - S 9999/99 0.4, client: company 0.4, adviser: person 0.8, login: ~~~99|~.<word>, officer: person 0.7, desk: <Word> Branch 0.7}
roles: {reviewer: adviser, superseded: ruling, lead: adviser, chief: officer}
lists:
  issue: [thin capitalisation // too much group debt, input VAT recovery // reclaiming sales tax, permanent establishment // a taxable presence abroad, loss carry-forward // using old losses, royalty withholding // tax held back on licence fees, share option timing // staff equity]
  sector: [brewery // beer maker, haulier // trucking firm, vineyard // wine grower, shipyard // boat builder, pharmacy chain // chemist, film studio // movie maker]
  position: [deductible in full, spread over five years, exempt, taxed on receipt, treated as capital]
  grade: [associate, senior manager, director, partner]
  month: [March, June, September, December]
  paper: [The trial balance, The prior return, The asset register, The group chart, The engagement letter]
  state: [was not audited by us, is assumed complete, raises no new exposure, should be kept seven years, awaits client comment]
records:
  advice:
    about: memo
    texts:
      - "File note {memo}. {client}, a {sector}, asked about {issue}. We rely on {ruling}; {other_ruling} concerns different facts. Drafted by {adviser}, second signature {reviewer}."
      - "From: {adviser}\nCc: {other_adviser}\nSubject: {client} ({sector}), {issue}\n{reviewer} has signed off my draft of {memo}. Our authority is {ruling}."
      - "client: {client} [{sector}]\ntopic: {issue}\nref: {memo} (see also {other_memo})\nbasis: {ruling}\nprepared: {adviser}\nreviewed: {reviewer}"
  bulletin:
    about: ruling
    texts:
      - "{superseded} is withdrawn and replaced by {ruling}, under which such sums are {position}. Signed, {officer}."
      - "{ruling} | supersedes {superseded} | {position} | signatory {officer} | does not affect {other_ruling}"
      - "heads up, {officer} put out {ruling} (not to be confused with {other_ruling}). Payments are {position}, and it supersedes {superseded}"
  posting:
    about: officer
    texts: ["Previously at the {other_desk}, {officer} is now attached to the {desk}.", "Revenue contact: {officer}\nUnit: {desk}\nWhen absent: {other_officer}"]
  branch:
    about: desk
    texts: ["The {desk} works out of {city} under {chief} and answers requests in {n} days.", "{desk}; seat {city}; head {chief} (vice {other_officer}); turnaround {n} days"]
  staff:
    about: adviser
    texts: ["{adviser}, {grade}, books time as {login}. Mentor: {other_adviser}.", "uid={login} cn=\"{adviser}\" grade=\"{grade}\""]
  rate:
    about: login
    revised: true
    texts: ["{date} billing: charge-out for {login} set to {amount}", "With effect from {date}, time booked by {login} is billed at {amount}."]
  engagement:
    about: client
    texts: ["{lead} took over the {client} relationship from {other_adviser}. Year end is {month}.", "Client: {client}\nYear end: {month}\nRelationship lead: {lead}\nUnrelated to: {other_client}"]
  reading: {about: ruling, times: [0, 1], texts: ["Does anyone have a clean PDF of {ruling}? Mine is really {other_ruling}.", "{other_adviser} will cover {ruling} at the breakfast seminar."]}
filler: ["{paper} {state}.", "For the {month} quarter, it {state}.", "{paper}, received on {weekday}, {state}."]
noise: ["Superseded rulings on {issue} have moved to the basement shelves.", "{other_adviser} is at the {city} conference until {weekday}.", "Hourly fees are reviewed every {month}."]
questions:
  - {path: [bulletin], answer: superseded, texts: ["Which guidance did {ruling} displace?", "Predecessor of {ruling}?"]}
  - {path: [advice, reviewer>staff], answer: grade, texts: ["How senior is the person who checked {memo}?", "What rank has the checker of our advice to the {sector} on {issue}?"]}
  - {path: [advice, ruling>bulletin, superseded>bulletin], answer: position, texts: ["What was the treatment under the guidance that preceded the one {memo} depends on?", "We advised the {sector} on {issue}. What did the predecessor of the ruling we used say?"]}
  - {path: [advice, ruling>bulletin, officer>posting, desk>branch], answer: city, texts: ["Where is the office of the official who issued the guidance behind {memo} based?", "In what town is the unit of the official whose ruling backs our advice to the {sector} on {issue}?"]}
  - {path: [advice, ruling>bulletin, superseded>bulletin, officer>posting], answer: desk, texts: ["The ruling used in {memo} displaced an older one. Where does the official who issued that one work?", "Which unit has the issuer of the predecessor of the guidance we gave the {sector} about {issue}?"]}
  - {path: [advice, client>engagement, lead>staff], answer: grade, texts: ["What rank does the person hold who looks after the customer that received {memo}?", "How senior is the account owner for the {sector} that asked about {issue}?"]}
  - {path: [bulletin, officer>posting, desk>branch], answer: chief, texts: ["Who runs the unit of the official who issued {ruling}?", "Boss of the unit where the issuer of {ruling} works?"]}
  - {path: [bulletin, ruling>advice.ruling, client>engagement], answer: month, texts: ["When does the customer we advised under the successor to {superseded} close its books?", "A newer ruling displaced {superseded}. In which month do the accounts close for the company whose advice depends on it?"]}
  - {path: [advice, adviser>staff, login>rate], answer: amount, pick: latest, texts: ["What do we now charge per hour for the author of {memo}?", "What is the current hourly fee of whoever wrote to the {sector} about {issue}?"]}
  - {path: [advice, client>engagement, lead>staff, login>rate], answer: amount, pick: earliest, texts: ["What was the first hourly fee on file for the account owner of the company that got {memo}?", "What did we originally charge for the person who looks after the {sector} that asked about {issue}?"]}
  - {path: [advice, ruling>bulletin], answer: officer, texts: ["Did the same official issue the guidance behind {memo} and {memo2}?", "Who issued the rulings that {memo} and {memo2} each depend on?"]}
  - {path: [bulletin, officer>posting, desk>branch], answer: n, texts: ["Whose unit replies faster, the issuer of {ruling} or of {ruling2}?", "Compare response times at the offices of the officials behind {ruling} and {ruling2}."]}
