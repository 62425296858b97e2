# An appellate law reporter: opinions, the precedents they follow, judges, counsel and firms.
staffed: false
things: {docket: No. 99-9999|99-CV-9999|A999999, case: 999 ^.3d 999|99 <Word> App. 999|999 ^.^.2d 9999 0.75, judge: person 0.9, counsel: person 0.85, firm: <Family> & <Family> LLP|<Family> <Family> P.C. 0.75, chambers: <Word> Division 0.8, party: company}
roles: {author: judge, dissenter: judge, precedent: case, opponent: counsel, partner: counsel}
lists:
  claim: [wrongful discharge // an unfair firing, quiet title // disputed land ownership, libel // a defamatory article, premises liability // a fall in a shop, trade secret misappropriation // stolen know-how, inverse condemnation // a government taking, breach of warranty // faulty goods]
  result: [affirmed, reversed, vacated and remanded, dismissed as moot]
  rule: [silence is not acceptance, laches runs from discovery, a waiver must be written, fees follow the contract, hearsay cannot defeat summary judgment, notice to an agent binds the principal]
  former: [public defender, county prosecutor, law professor, probate referee, city attorney]
  status: [followed, questioned, distinguished, limited to its facts, overruled in part]
  point: [The standard of review, The preservation argument, The cross-appeal, The request for sanctions, The evidentiary ruling]
  view: [is not contested, was abandoned at argument, need not detain us, finds no support in the record, is left for remand]
records:
  opinion:
    about: docket
    texts:
      - "{author}, J. {party} appeals from the {city} judgment for {claim}. We are bound by {case}; appellant's reliance on {other_case} is misplaced. Judgment {result}. {dissenter}, J., dissents. {counsel} for appellant, {opponent} for appellee. {docket}."
      - "Docket: {docket}\nAppellant: {party}\nBelow: {city}, {claim}\nOpinion: {author}\nDissent: {dissenter}\nControlling: {case}\nFor appellant: {counsel}\nFor appellee: {opponent}\nDisposition: {result}"
      - "Slip op. alert: {result} in {party}'s {claim} appeal out of {city} ({docket}, not the companion {other_docket}). {author} wrote, resting on {case}, over a dissent by {dissenter}. {counsel} argued for appellant against {opponent}."
  headnote:
    about: case
    texts:
      - "Held, per {judge}, J., that {rule}. {case}, extending {precedent}. But see {other_case}."
      - "{case} | {judge}, J. | holding: {rule} | follows {precedent}"
      - "Unlike {other_case}, the decision reported at {case} says {rule}. {judge} wrote for the panel and drew the rule from {precedent}."
  bench:
    about: judge
    texts: ["A former {former}, {judge} has sat in the {chambers} since succeeding {other_judge}.", "Hon. {judge}\nAssignment: {chambers}\nPrior service: {former}"]
  courthouse:
    about: chambers
    texts: ["The {chambers} hears argument in {city} each {weekday}. Overflow goes to the {other_chambers}.", "calendar | {chambers} | seat {city} | sittings {weekday}"]
  roll:
    about: counsel
    texts: ["Bar no. {amount}: {counsel}, of {firm}, previously with {other_firm}.", "To: Clerk of Court\nCc: {other_counsel}\nPlease note that {counsel} (bar no. {amount}) now practices with {firm}."]
  letterhead:
    about: firm
    texts: ["Led by {partner}, {firm} keeps {n} attorneys at its {city} office.", "{firm}\nPrincipal office: {city}\nManaging partner: {partner}\nAttorneys: {n}\nNot affiliated with {other_firm}"]
  citator:
    about: case
    revised: true
    texts: ["Citator, {date}: {case} {status}.", "As of {date} our editors flag {case} as {status}."]
  minute: {about: firm, times: [0, 1], texts: ["The motion of {firm} to enlarge the word limit is denied.", "Exhibits from {firm} were misfiled under {other_docket} and have been returned."]}
filler: ["{point} {view}.", "As the {city} court observed, it {view}.", "{point}, raised first in reply, {view}."]
noise: ["{other_judge} will speak on dissents and precedent at the {city} bar lunch.", "The clerk's office in {city} takes no filings on {weekday}.", "{other_firm} sponsors this year's moot court."]
questions:
  - {path: [opinion], answer: result, texts: ["How did {docket} come out?", "Outcome of {party}'s appeal?"]}
  - {path: [opinion, dissenter>bench], answer: former, texts: ["What job did the judge who disagreed with the majority in {docket} once hold?", "Earlier career of the minority judge in the {city} appeal over {claim}?"]}
  - {path: [opinion, case>headnote, judge>bench], answer: former, texts: ["What did the author of the authority that governed {docket} do before joining the court?", "The {city} appeal over {claim} turned on a precedent. What was its author's earlier job?"]}
  - {path: [opinion, counsel>roll, firm>letterhead], answer: city, texts: ["Where is the firm of the lawyer who represented {party} based?", "In which town is the practice of the appellant's lawyer in {docket}?"]}
  - {path: [opinion, opponent>roll, firm>letterhead], answer: partner, texts: ["Who heads the firm whose lawyer defended the judgment in the {city} appeal over {claim}?", "Who runs the firm of the lawyer who argued against {party}?"]}
  - {path: [opinion, case>headnote, precedent>headnote], answer: rule, texts: ["The authority that decided {docket} built on an older case. What does that one stand for?", "What was decided in the case behind the precedent that governed the {city} appeal about {claim}?"]}
  - {path: [opinion, case>headnote, judge>bench, chambers>courthouse], answer: city, texts: ["In what town does the judge sit who wrote the precedent applied in {docket}?", "Where does the court of the judge who wrote the binding authority in the {city} appeal over {claim} meet?"]}
  - {path: [roll, counsel>opinion.counsel, author>bench], answer: chambers, texts: ["The lawyer with bar number {amount} brought an appeal. Where is the judge who wrote the decision assigned?", "Division of the majority's author in the appeal brought by attorney {amount}?"]}
  - {path: [opinion, case>citator], answer: status, pick: latest, texts: ["What is the most recent treatment of the precedent that controlled {docket}?", "How does the authority governing the {city} appeal over {claim} stand today?"]}
  - {path: [opinion, case>headnote, precedent>citator], answer: status, pick: earliest, texts: ["How was the forerunner of the authority applied in {docket} first treated?", "{party}'s appeal rested on a case that built on another. What was that other's earliest treatment?"]}
  - {path: [opinion, counsel>roll, firm>letterhead], answer: n, texts: ["Which appellant hired the bigger firm, the one in {docket} or in {docket2}?", "Whose lawyer works at the larger practice, {party}'s or {party2}'s?"]}
  - {path: [opinion, author>bench], answer: chambers, texts: ["Do the judges who wrote {docket} and {docket2} serve on the same court?", "Majority authors for {party} and {party2}: same division?"]}
