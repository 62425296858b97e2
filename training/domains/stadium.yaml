# A football stadium on match days: the control room's log, stewards, stands, fixtures and repairs.
staffed: false
linked: true
things: {incident: inc99999|CR/9999/^, job: wo-99999|FM999999, block: ^^-999 0.8, fixture: MD99-^^^ 0.85, asset: ~~~-9999|AST.999.^^ 0.4, firm: company 0.8, crew: person 0.88}
roles: {steward: crew, supervisor: crew, officer: crew, manager: crew, raiser: crew, inspector: crew, liaison: crew}
aliases: {crew: {mail: address}}
lists:
  trouble: [water on the steps // wet steps, burning smell // a smell of burning, sparks seen // sparks, loose panel, power lost // a power cut, finger trapped // a trapped finger]
  phase: [before kick-off, in the first half, at half-time, in the second half, after the whistle]
  kit: [turnstile, exit gate, drinks chiller, hand dryer, stair lift, ad board]
  fix: [rewire, reseal, new motor, new hinges, full replacement]
  rival: [Harnby Rovers, Sporting Velmora, Dunwick Town, Aldcombe Athletic, Real Ostaria]
  room: [North Lodge, Tunnel, Gatehouse, Pavilion, Old Boardroom]
  verdict: [safe to use, restricted use, taken out of service, recheck needed]
  area: [The fan zone, The coach park, The press box, The club shop, The family enclosure]
  news: [opens an hour early, needs more bins, was quiet, is being repainted]
records:
  log:
    about: incident
    texts:
      - "[{fixture}] {incident} BLOCK {block} / {trouble} {phase} / called in by {steward} / passed to facilities as {job}"
      - "Steward's statement, {incident}. I was at block {block} during {fixture} and, {phase}, reported: {trouble}. Control gave me work order {job}. Signed, {steward}"
      - "<{steward.mail}> control, {trouble} in {block} {phase}\n<control> copied, that's {incident} on the {fixture} sheet, repair {job} is open"
  repair:
    about: job
    texts:
      - "Work order {job}: {fix} for {asset}. Contractor {firm} quoted {amount}. Raised by {raiser}."
      - "From: {raiser.mail}\nTo: {firm}\nSubject: {job}\n\nPlease go ahead on {asset} ({fix}). We accept your quote of {amount}."
      - "{job} ; asset {asset} ; {fix} ; contractor {firm} ; quote {amount} ; raised {raiser.mail}"
  register:
    about: asset
    texts: ["{asset} is the {kit} installed on {date}, with a warranty of {n} months.", "Tag: {asset}\nType: {kit}\nInstalled: {date}\nWarranty: {n} months"]
  seating:
    about: block
    texts: ["Block {block} holds {amount} spectators. Its supervisor is {supervisor}.", "{block}: capacity {amount}, supervisor {supervisor.mail}, evacuates after {other_block}"]
  match:
    about: fixture
    texts: ["{fixture}, at home to {rival} on {date}. Safety officer: {officer}.", "We host {rival} on {date} ({fixture}), with {officer.mail} as safety officer."]
  contractor:
    about: firm
    texts: ["{firm} come out from {city} within {n} hours. Our liaison with them is {liaison}.", "Contractor: {firm}\nDepot: {city}\nCall-out: {n} hours\nClub liaison: {liaison.mail}"]
  who:
    about: crew
    texts: ["{crew}, {room} office, ext. {n}, {crew.mail}. Line manager: {manager}.", "Find {crew} in the {room} office, dial {n} or write to {crew.mail}. Answers to {manager}.", "name={crew} mail={crew.mail} office={room} ext={n} manager={manager.mail}"]
  check:
    about: asset
    revised: true
    texts: ["Walk-round of {date}: {inspector} inspected {asset}. Verdict: {verdict}.", "{date} INSPECTION {asset} [{verdict}] {inspector.mail}", "{inspector}, {date}: had a look at {asset}, putting it down as {verdict}"]
filler: ["{area} {news}.", "We hear that on {weekday} it {news}.", "{area} {news} when {rival} visit."]
noise: ["{area} {news}, according to {other_crew}.", "Coaches from {city} must be gone by {weekday}."]
questions:
  - {path: [log], answer: block, texts: ["Where did {incident} happen?", "Which block reported {trouble} {phase}?"]}
  - {path: [repair], answer: firm, texts: ["Who is the contractor on {job}?", "Which firm got {job}?"]}
  - {path: [log, match], answer: rival, texts: ["Who were we playing when {incident} happened?", "Who were the visitors when we had {trouble} {phase}?"]}
  - {path: [log, repair], answer: amount, texts: ["What were we quoted to put {incident} right?", "How much is the work order from {incident}?"]}
  - {path: [repair, job>log.job], answer: steward, texts: ["Which steward's report led to {job}?", "Who called in the incident behind {job}?"]}
  - {path: [log, repair, register], answer: n, texts: ["How long is the warranty on the equipment in {incident}?", "We had {trouble} {phase}. What warranty has the asset on the work order?"]}
  - {path: [log, repair, contractor], answer: city, texts: ["Where is the firm fixing {incident} based?", "Which depot does the contractor on the repair for {trouble} {phase} come from?"]}
  - {path: [log, seating, supervisor>who], answer: n, texts: ["What do I dial for the supervisor of the block in {incident}?", "Extension for the supervisor where there was {trouble} {phase}?"]}
  - {path: [log, match, officer>who], answer: room, texts: ["Which office has the safety officer on duty for {incident}?", "Where do I find the safety officer of the match with {trouble} {phase}?"]}
  - {path: [log, steward>who, manager>who], answer: n, texts: ["{incident} was handled well. What's the extension of the steward's boss?", "Extension for the line manager of whoever reported {trouble} {phase}?"]}
  - {path: [repair, contractor, liaison>who], answer: room, texts: ["Which office is our liaison for {job} in?", "Where does the liaison with the contractor on {job} sit?"]}
  - {path: [repair, job>log.job, match], answer: date, texts: ["When was the match that gave rise to {job}?", "On what date was the fixture of the incident behind {job}?"]}
  - {path: [log, repair, contractor, liaison>who], answer: n, texts: ["Nobody has come to fix {incident}. What extension is our contractor liaison on?", "Extension of our liaison with the firm repairing {trouble} {phase}?"]}
  - {path: [log, seating, supervisor>who, manager>who], answer: room, texts: ["Which office has the manager of the block supervisor for {incident}?", "There was {trouble} {phase}. Where does the supervisor's boss sit?"]}
  - {path: [log, match, officer>who, manager>who], answer: n, texts: ["Extension of the safety officer's manager, for {incident}?", "What do I dial for the boss of the safety officer at the fixture where {incident} was logged?"]}
  - {path: [log, repair, raiser>who, manager>who], answer: room, texts: ["Where is the manager of whoever raised the work order for {incident}?", "Someone ordered a repair after {trouble} {phase}. Which office is their boss in?"]}
  - {path: [repair, job>log.job, seating, supervisor>who], answer: n, texts: ["The fitters need access for {job}. What's the block supervisor's extension?", "Extension of the supervisor of the block whose incident led to {job}?"]}
  - {path: [log, seating], answer: amount, texts: ["Was {incident} or {incident2} in the bigger block?", "Compare the capacity of the blocks in {incident} and {incident2}."]}
  - {path: [repair, contractor], answer: n, texts: ["Whose contractor comes out sooner, {job} or {job2}?", "Do the firms on {job} and {job2} have the same call-out time?"]}
  - {path: [check, inspector>who], answer: room, pick: latest, texts: ["Which office is the last person to inspect {asset} in?", "Where do I find whoever checked {asset} most recently?"]}
  - {path: [log, repair, asset>check], answer: verdict, pick: latest, texts: ["What is the latest verdict on the equipment in {incident}?", "How did the asset repaired after {trouble} {phase} do at its last inspection?"]}
  - {path: [repair, asset>check], answer: inspector, pick: earliest, texts: ["Who first inspected the asset on {job}?", "Who did the earliest check of the kit repaired under {job}?"]}
