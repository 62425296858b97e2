# An employment tribunal registry: claims, decisions with neutral citations, judges and hearing centres.
things: {claimant: person, claim: 9999999/2099, decision: "[2099] ET 999|[2099] ^^ET 9999", judge: person 0.6, centre: <Word> House|<Family> Court 0.6, clerk: address 0.2}
staffed: false
lists:
  complaint: [unfair dismissal, unpaid wages, age discrimination, holiday pay, whistleblowing detriment, redundancy pay, equal pay]
  job: [warehouse picker, care assistant, bus driver, sous chef, lab technician, security guard, receptionist]
  outcome: [upheld, upheld in part, upheld by consent, upheld in default]
  panel: [salaried, fee-paid, sitting in retirement]
  matter: [The hearing bundle, The witness statement, The list of issues, The schedule of loss, The grievance letter]
  finding: [was agreed by the parties, was served late, was taken as read, ran to many pages, was not challenged]
records:
  form:
    about: claimant
    texts:
      - "{claimant}, a {job}, complains of {complaint}. The claim was accepted as case number {claim}."
      - "CLAIM FORM\nClaimant: {claimant}\nJob: {job}\nComplaint: {complaint}\nCase number: {claim}"
      - "New {complaint} claim in today from a {job}, {claimant}. I have given it number {claim}."
  register:
    about: claim
    texts:
      - "Case {claim} was {outcome} in the decision cited as {decision}."
      - "register | case {claim} | {outcome} | decision {decision}"
      - "Dear claimant,\nYour claim was {outcome}. The decision in case {claim} is published as {decision}."
  reasons:
    about: decision
    texts:
      - "Neutral citation: {decision}\nBefore: Employment Judge {judge}\nHearing length: {n} days"
      - "Employment Judge {judge} gave the decision {decision} after a hearing of {n} days."
      - "After {n} days of hearing, written reasons for {decision} were signed by Judge {judge}."
  roster:
    about: judge
    texts: ["Judge {judge} is {panel} and sits at {centre}.", "Judge: {judge}\nSits at: {centre}\nAppointment: {panel}", "{centre} is where {judge} ({panel}) sits."]
  venue:
    about: centre
    texts: ["The hearing centre {centre} is in {city}. Its clerk is at {clerk}.", "centre={centre}; city={city}; clerk={clerk}"]
  listing:
    about: clerk
    texts: ["From: {clerk}\nTo: all users\nI publish the cause list every {weekday}.", "The cause list is published on {weekday} by {clerk}."]
  compensation:
    about: decision
    revised: true
    texts: ["{date}: compensation under {decision} assessed at {amount}.", "Remedy order of {date}. The compensation due under {decision} is {amount}."]
filler: ["{matter} {finding}.", "The tribunal notes that it {finding}.", "{matter}, produced on {weekday}, {finding}.", "As is usual in {complaint} claims, it {finding}."]
noise: ["A leaflet on {complaint} is available at the {city} advice desk.", "Hearing rooms are cleaned on {weekday}.", "Guidance on how compensation for {complaint} is assessed has been reprinted."]
questions:
  - {path: [register], answer: decision, texts: ["What is the citation of the decision in case {claim}?", "Decision in case {claim}?"]}
  - {path: [register, decision>reasons], answer: judge, texts: ["Which judge gave the decision in case {claim}?", "Judge who decided case {claim}?"]}
  - {path: [form, claim>register, decision>reasons], answer: n, texts: ["How many days was the hearing for the decision on the {job}'s {complaint} claim?", "A {job} complained of {complaint}. How long was the hearing that led to the decision?"]}
  - {path: [register, decision>reasons, judge>roster], answer: centre, texts: ["Where does the judge who gave the decision in case {claim} sit?", "At which centre does the judge who decided {claim} sit?"]}
  - {path: [form, claim>register, decision>reasons, judge>roster], answer: panel, texts: ["What appointment does the judge hold who gave the decision on the {complaint} claim of the {job}?", "Is the judge who decided the {job}'s {complaint} claim salaried or fee-paid?"]}
  - {path: [register, decision>reasons, judge>roster, centre>venue], answer: city, texts: ["In which city is the hearing centre of the judge who decided case {claim}?", "In which city does the judge who gave the decision in {claim} sit?"]}
  - {path: [reasons, judge>roster, centre>venue, clerk>listing], answer: weekday, texts: ["On which day does the clerk publish the cause list at the centre where the judge of {decision} sits?", "Cause list day at the centre of the judge who gave {decision}?"]}
  - {path: [reasons, decision>register.decision, claim>form.claim], answer: job, texts: ["What was the job of the claimant whose case Judge {judge} decided after {n} days?", "Judge {judge} gave a decision after a {n} day hearing. What job did the claimant do?"]}
  - {path: [form, claim>register, decision>compensation], answer: amount, pick: latest, texts: ["What is the latest compensation under the decision on the {job}'s {complaint} claim?", "What compensation was most recently assessed for the {job} who complained of {complaint}?"]}
  - {path: [register, decision>compensation], answer: amount, pick: earliest, texts: ["What compensation was first assessed under the decision in case {claim}?", "Earliest compensation figure in case {claim}?"]}
  - {path: [register, decision>reasons], answer: n, texts: ["Which had the longer hearing, case {claim} or case {claim2}?", "Did the hearing in {claim} last more days than the one in {claim2}?"]}
  - {path: [reasons, judge>roster, centre>venue], answer: city, texts: ["Do the judges who gave {decision} and {decision2} sit in the same city?", "In which cities are the centres of the judges of {decision} and {decision2}?"]}
