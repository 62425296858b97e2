things:
  matter: code
  client: company 0.1
  lawyer: person 0.7
  precedent: citation 0.2
  older: citation 0.3
  judge: person 0.6
  contract: code
  signer: person 0.1
lists:
  subject: [unpaid royalties, a broken lease, misuse of trade secrets, defective goods, wrongful dismissal, a boundary dispute]
  court: [Court of Appeal, Commercial Court, District Court, Supreme Court, Employment Tribunal]
  holding: [silence is not acceptance, a penalty clause is void, notice by email suffices, damages must be foreseeable, an oral variation binds the parties]
  law: [English, Delaware, Swiss, Singapore, Dutch]
  school: [Leiden, Toronto, Cape Town, Melbourne, Bologna, Chicago]
filler:
  - The parties reserve all their rights.
  - Counsel on both sides made lengthy submissions on costs.
  - This advice is privileged and must not be passed on.
  - The court declined to address the remaining grounds.
records:
  intake:
    about: matter
    texts:
      - "Matter {matter}: we act for {client} in a claim over {subject}, arising under agreement {contract}. {lawyer} is lead counsel."
      - "New instruction from {client} ({subject}). File reference {matter}. The governing document is {contract}. Responsible partner: {lawyer}."
  brief:
    about: matter
    texts:
      - "The brief filed in {matter} on {date} rests chiefly on {precedent}."
      - "Research memo for {matter}. Our strongest authority is {precedent}, which should be cited first."
  opinion:
    about: precedent
    texts:
      - "{precedent}. Opinion by Judge {judge}. Held: {holding}. The decision overrules {older}."
      - "In {precedent} the court departed from {older} and ruled that {holding}. {judge} wrote for the majority."
  earlier:
    about: older
    texts:
      - "{older} was decided by the {court} on {date}, with an award of {amount} dollars."
  bench:
    about: judge
    texts:
      - "{judge} was appointed to the {court} after studying law at {school}."
      - "Biography: {judge} read law in {school}, and now sits on the {court}."
  agreement:
    about: contract
    texts:
      - "Agreement {contract} was executed by {signer} on {date}. It is governed by {law} law."
      - "This deed, numbered {contract}, takes effect on {date}. {law} law applies. Signed: {signer}."
  amendment:
    about: contract
    revised: true
    texts:
      - "Amendment to {contract}, dated {date}: the liability cap is now {amount} dollars."
      - "On {date} the parties varied {contract}, setting the cap on liability at {amount}."
  officer:
    about: signer
    texts:
      - "{signer} is a director and lives in {city}."
questions:
  - {path: [intake], answer: lawyer, texts: ["Who is lead counsel for {client}?", "Which partner is responsible for {matter}?"]}
  - {path: [opinion], answer: holding, texts: ["What was held in {precedent}?", "{precedent} holding"]}
  - {path: [agreement], answer: law, texts: ["Which law governs {contract}?"]}
  - {path: [amendment], answer: amount, pick: earliest, texts: ["What cap did the earliest amendment to {contract} set?"]}
  - {path: [intake, brief], answer: precedent, texts: ["Which authority do we rely on for {client}?"]}
  - {path: [intake, agreement], answer: law, texts: ["What law governs the agreement in the {client} dispute?"]}
  - {path: [intake, amendment], answer: amount, pick: latest, texts: ["What is the liability cap under the latest amendment to {client}'s agreement?", "What is the current cap on liability in the contract behind {matter}?"]}
  - {path: [opinion, earlier], answer: court, texts: ["Which court decided the case that {precedent} overruled?"]}
  - {path: [intake, brief, opinion], answer: judge, texts: ["Which judge wrote the opinion that the brief for {client} relies on?", "Who authored the main precedent in {client}'s case?"]}
  - {path: [brief, opinion, bench], answer: school, texts: ["Where did the judge behind the precedent cited in {matter} study?"]}
  - {path: [intake, agreement, officer], answer: city, texts: ["Where does the person who signed the agreement at issue for {client} live?"]}
  - {path: [agreement, intake, brief], answer: precedent, texts: ["What case is cited in the dispute over the agreement that {signer} signed?"]}
  - {path: [intake, brief, opinion, earlier], answer: amount, texts: ["What was awarded in the case overruled by the authority in the {client} matter?"]}
  - {path: [intake, brief, opinion, bench], answer: school, texts: ["At which university did the judge who decided the key authority for {client} study law?"]}
  - {path: [intake, agreement], answer: law, texts: ["Are the agreements of {client} and {client2} governed by the same law?"]}
