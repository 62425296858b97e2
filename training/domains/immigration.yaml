# An immigration law practice: client matters, appeal briefs, cited decisions, judges and sponsoring employers.
staffed: false
linked: true
things: {matter: IMM/9999/99|M-99999, brief: AP-9999-^^, case: citation 0.65, judge: person 0.8, sponsor: company 0.8, staff: person 0.88}
roles: {solicitor: staff, paralegal: staff, author: staff, partner: staff, boss: staff, authority: case, precedent: case}
aliases: {staff: {mail: address}}
lists:
  job: [nurse, geologist, chef, violinist, software tester, lecturer, shipwright]
  route: [work permit, settlement // permanent residence, visa extension, family reunion, naturalisation // citizenship]
  point: [procedural fairness, salary thresholds, continuous residence, forged documents, late filing, language testing, dependent children]
  outcome: [allowed, dismissed, remitted, allowed in part]
  stage: [awaiting biometrics, listed for hearing, adjourned, evidence requested, decision reserved]
  topic: [Interpreter booking, Bundle pagination, The passport safe, Conflict checking, The filing portal]
  remark: [is under review by the partners, caused no delay this term, must be noted on the file, features in the next audit]
records:
  file:
    about: matter
    texts:
      - "In matter {matter} we act for a {job} seeking {route}, sponsored by {sponsor}. {solicitor} has conduct, with {paralegal} as paralegal. Our brief is {brief}."
      - "Matter: {matter}\nClient: {job}\nApplication: {route}\nSponsor: {sponsor}\nSolicitor: {solicitor.mail}\nParalegal: {paralegal}\nBrief: {brief}"
      - "From: {solicitor.mail}\nTo: {paralegal.mail}\nSubject: {matter}\n\nI am solicitor on the {job}'s {route} appeal (sponsor {sponsor}). As paralegal, please lodge brief {brief}."
  argument:
    about: brief
    texts:
      - "Brief {brief}, drafted by {author}, is for hearing in {city} before {judge}. On {point} the appellant relies on {authority}."
      - "{brief} | venue {city} | before {judge} | ground: {point} | authority: {authority} | author: {author.mail}"
      - "{author}: finished drafting {brief} for {judge} in {city}. it argues {point} and rests on {authority}"
  decision:
    about: case
    texts:
      - "In {case}, Judge {judge} followed {precedent}. The appeal was {outcome}, in a judgment of {n} paragraphs."
      - "Citation: {case}\nDecided by: {judge}\nResult: {outcome}\nFollows: {precedent}\nLength: {n} paragraphs"
      - "Digest of {case} ({n} paragraphs): appeal {outcome} by {judge}, applying the reasoning in {precedent}."
  bench:
    about: judge
    texts: ["Judge {judge} has chambers in {city} and wants bundles {n} days before a hearing.", "Judge: {judge}\nChambers: {city}\nBundles due: {n} days ahead"]
  licence:
    about: sponsor
    texts: ["{sponsor} is licensed to sponsor {n} workers. {partner} is our relationship partner.", "Sponsor: {sponsor}\nQuota: {n} workers\nRelationship partner: {partner.mail}"]
  dir:
    about: staff
    texts: ["{staff} practises from our {city} office, supervised by {boss}. Extension {n}; {staff.mail}.", "{staff}\n{staff.mail}\nOffice: {city}, ext. {n}\nManager: {boss}"]
  status:
    about: matter
    revised: true
    texts: ["Attendance note, {date}. {matter} is now {stage}. Noted by {author}.", "{date} docket {matter}: {stage} (entered by {author.mail})"]
filler: ["{topic} {remark}.", "It was minuted on {weekday} that this {remark}."]
noise: ["The {city} tribunal counter is closed on {weekday}.", "{topic} {remark}, per {other_staff}."]
questions:
- {path: [file], answer: sponsor, texts: ["Who is the sponsor in {matter}?", "Who sponsors the {job} seeking {route}?"]}
- {path: [decision], answer: outcome, texts: ["What was the result in {case}?", "How did {case} come out?"]}
- {path: [file, brief>argument], answer: authority, texts: ["Which case do we rely on in {matter}?", "What authority does the brief for the {job}'s {route} cite?"]}
- {path: [argument, brief>file.brief], answer: solicitor, texts: ["Who is the solicitor on the matter {brief} was written for?", "Which solicitor has the matter arguing {point} in {city}?"]}
- {path: [decision, precedent>decision], answer: judge, texts: ["Who decided the case that {case} followed?", "Which judge gave the precedent applied in {case}?"]}
- {path: [file, brief>argument, authority>decision], answer: outcome, texts: ["What was the result of the case we rely on in {matter}?", "How did the authority in the brief for the {job}'s {route} come out?"]}
- {path: [file, brief>argument, judge>bench], answer: n, texts: ["How early are bundles due in {matter}?", "When does the judge hearing the {job}'s {route} appeal want bundles?"]}
- {path: [file, brief>argument, author>dir], answer: n, texts: ["Extension of whoever drafted the brief in {matter}?", "The brief for the {job}'s {route} has a typo. What is the author's extension?"]}
- {path: [file, sponsor>licence, partner>dir], answer: city, texts: ["Where is the relationship partner for {matter} based?", "Which office is the partner for the sponsor in {matter} in?"]}
- {path: [argument, authority>decision, judge>bench], answer: city, texts: ["Where are the chambers of the judge who decided the case cited in {brief}?", "Our {city} brief on {point} cites a case. Where does that case's judge sit?"]}
- {path: [argument, authority>decision, precedent>decision], answer: outcome, texts: ["What was the result of the case followed by the authority in {brief}?", "How did the precedent behind our {city} authority on {point} end?"]}
- {path: [file, paralegal>dir, boss>dir], answer: n, texts: ["Extension for the supervisor of the paralegal on {matter}?", "The paralegal on the {job}'s {route} is away. What is their manager's extension?"]}
- {path: [file, brief>argument, authority>decision, judge>bench], answer: city, texts: ["Where does the judge who decided our authority in {matter} have chambers?", "Where are the chambers of the judge behind the case cited for the {job}'s {route}?"]}
- {path: [file, brief>argument, authority>decision, precedent>decision], answer: judge, texts: ["The brief in {matter} relies on a case. Who decided the one that it followed?", "Who decided the precedent behind our authority in {matter}?"]}
- {path: [file, brief>argument, author>dir, boss>dir], answer: city, texts: ["Which office is the supervisor of {matter}'s brief writer in?", "Where does the manager of whoever drafted the {job}'s {route} brief work?"]}
- {path: [file, sponsor>licence, partner>dir, boss>dir], answer: n, texts: ["Extension of the manager of the partner for {matter}'s sponsor?", "The sponsor in {matter} has complained. What extension is the relationship partner's boss on?"]}
- {path: [argument, authority>decision, precedent>decision, judge>bench], answer: city, texts: ["{brief} cites a case that follows another. Where are the earlier judge's chambers?", "Where does the judge of the precedent behind {brief}'s authority sit?"]}
- {path: [argument, authority>decision], answer: judge, texts: ["Did one judge decide the cases cited in {brief} and {brief2}?", "Who decided the authorities for {brief} and {brief2}?"]}
- {path: [file, sponsor>licence], answer: n, texts: ["Whose sponsor has the larger quota, {matter} or {matter2}?", "How many workers may the sponsors in {matter} and {matter2} take on?"]}
- {path: [status, author>dir], answer: n, pick: latest, texts: ["Extension of whoever made the latest note on {matter}?", "Who last updated {matter}? I need their extension."]}
- {path: [file, matter>status], answer: stage, pick: latest, texts: ["Where does the {job}'s {route} stand now?", "Latest status for the {job} seeking {route}?"]}
- {path: [argument, brief>file.brief, matter>status], answer: stage, pick: earliest, texts: ["What was the first status noted on the matter for {brief}?", "At what stage was the matter behind {brief} in its earliest note?"]}
