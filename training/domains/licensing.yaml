# A trade mark practice: licences, registrations, disputes and the decisions that they cite.
staffed: false
linked: true
things: {matter: TM/9999/^^|m99.9999, licence: LIC-99999|lic_99~~99 0.2, mark: TM9999999|商標9999999 0.4, case: citation 0.6, client: company 0.8, judge: person 0.8, lawyer: person 0.88}
roles: {authority: case, cited: case, owner: client, licensee: client, drafter: lawyer, partner: lawyer, manager: lawyer, filer: lawyer}
aliases: {lawyer: {mail: address}}
lists:
  breach: [unpaid royalties // royalty arrears, sales outside the territory // out-of-territory sales, an altered logo // logo changes, poor quality control, unlawful sublicensing]
  wares: [footwear, tea, board games, cosmetics, bicycles, luggage]
  land: [Iberia, Japan, Benelux, Canada, Brazil]
  form: [word, figurative, shape, colour]
  point: [acquiescence, bad faith, genuine use, exhaustion, dilution]
  bench: [Marks Tribunal, Commercial Chamber, Appeal Board, Registry Court]
  status: [renewed, opposed, partly revoked, lapsed, restored]
  paper: [Watch notices, Powers of attorney, Bundles, Fee notes]
  rule: [must be filed in duplicate, are kept for six years, await signature, go by courier]
records:
  file:
    about: matter
    texts:
      - "Attendance note, {matter}. The dispute concerns {breach} in {wares} under licence {licence}. {lawyer} has conduct and will rely on {authority}."
      - "Matter: {matter}\nLicence: {licence}\nAllegation: {breach} ({wares})\nFee earner: {lawyer.mail}\nAuthority: {authority}"
      - "From: {lawyer.mail}\nRe: {matter}\n\nI have the {wares} dispute over {breach} under {licence}. Our best authority is {authority}, rather than {other_case}."
  deed:
    about: licence
    texts:
      - "By agreement {licence}, {licensee} (the Licensee) may use mark {mark} in {land} at a royalty of {n} per cent. Drafted by {drafter}."
      - "{licence} | mark {mark} | licensee {licensee} | territory {land} | royalty {n}% | drafter {drafter.mail}"
      - "{drafter}: my draft of {licence} is signed. {licensee} get {mark} for {land}, royalty {n}%"
  entry:
    about: mark
    texts: ["Registration {mark}, a {form} mark, was filed on {date} and stands in the name of {owner}.", "(111) {mark}\n(550) {form} mark\n(220) filed {date}\n(732) proprietor {owner}", "{owner} own {mark}, the {form} mark filed {date}."]
  report:
    about: case
    texts: ["In {case}, Judge {judge} ruled on {point}, following {cited}, and awarded {amount}.", "{case}\nCoram: {judge}\nIssue: {point}\nFollows: {cited}\nDamages: {amount}", "Worth reading on {point}: {case}, where {judge} applied {cited} and gave damages of {amount}."]
  roll:
    about: judge
    texts: ["Judge {judge} has sat on the {bench} in {city} for {n} years.", "{judge}; {bench}; sitting at {city}; {n} years' service"]
  party:
    about: client
    texts: ["{client} is incorporated in {city}. The relationship partner is {partner}.", "Company: {client}\nSeat: {city}\nRelationship partner: {partner.mail}"]
  bio:
    about: lawyer
    texts: ["{lawyer} practises from our {city} office under {manager}. Extension {n}; {lawyer.mail}.", "{lawyer} <{lawyer.mail}>\nOffice: {city}\nExtension: {n}\nManager: {manager.mail}", "{lawyer} / {lawyer.mail} / {city} office / ext {n} / reports to {manager}"]
  docket:
    about: mark
    revised: true
    texts: ["Docket, {date}: {mark} {status}. Entered by {filer}.", "{date} registry-sync mark={mark} status={status} attorney={filer.mail}", "{filer} recorded on {date} that {mark} is {status}."]
filler: ["{paper} {rule}.", "{paper} for {land} {rule}.", "The seminar on {point} moves to {weekday}."]
noise: ["{other_lawyer} reminds us that originals {rule}.", "The {bench} is closed on {weekday}. {paper} {rule}."]
questions:
  - {path: [report], answer: judge, texts: ["Who decided {case}?", "Which judge heard {case}?"]}
  - {path: [file], answer: licence, texts: ["Which licence is {matter} about?", "Under which licence is the {wares} dispute over {breach}?"]}
  - {path: [file, deed], answer: n, texts: ["What royalty is at stake in {matter}?", "What is the royalty under the licence in the {wares} dispute over {breach}?"]}
  - {path: [report, cited>report], answer: amount, texts: ["What was awarded in the decision that {case} follows?", "Damages in the precedent applied in {case}?"]}
  - {path: [deed, licence>file.licence], answer: breach, texts: ["What is alleged under {licence}?", "Why is {licence} in dispute?"]}
  - {path: [file, deed, entry], answer: owner, texts: ["Who owns the mark in {matter}?", "Who is proprietor of the mark licensed in the {wares} dispute over {breach}?"]}
  - {path: [file, authority>report, roll], answer: bench, texts: ["On which court is the judge who decided our authority in {matter}?", "We allege {breach} in {wares}. Which court does the judge of our authority sit on?"]}
  - {path: [file, authority>report, cited>report], answer: judge, texts: ["Who decided the case followed by our authority in {matter}?", "The {wares} file on {breach} relies on a case. Who heard the one it follows?"]}
  - {path: [file, deed, licensee>party], answer: city, texts: ["Where is the licensee in {matter} incorporated?", "Where is the seat of the {wares} licensee accused of {breach}?"]}
  - {path: [file, deed, drafter>bio], answer: n, texts: ["A clause in {matter} is unclear. What is the drafter's extension?", "Extension of whoever drafted the licence in the {wares} dispute over {breach}?"]}
  - {path: [deed, entry, owner>party], answer: partner, texts: ["Which partner looks after the proprietor under {licence}?", "Who is relationship partner for the owner of the mark in {licence}?"]}
  - {path: [report, cited>report, roll], answer: city, texts: ["Where does the judge of the decision followed in {case} sit?", "{case} applies an earlier ruling. In which city is its author?"]}
  - {path: [file, deed, entry, owner>party], answer: city, texts: ["Where is the proprietor in {matter} incorporated?", "Where is the owner of the mark licensed in the {wares} dispute over {breach} based?"]}
  - {path: [file, authority>report, cited>report, roll], answer: n, texts: ["How long has the judge served whose ruling our authority in {matter} follows?", "Our authority on {breach} in {wares} follows another case. How many years has that judge sat?"]}
  - {path: [file, deed, licensee>party, partner>bio], answer: n, texts: ["Extension of the partner for the licensee in {matter}?", "We may have a conflict over {breach} in {wares}. What is the extension of the licensee's relationship partner?"]}
  - {path: [deed, entry, owner>party, partner>bio], answer: city, texts: ["Which office looks after the mark owner in {licence}?", "Where is the partner for the proprietor of the mark licensed by {licence}?"]}
  - {path: [deed, licence>file.licence, lawyer>bio, manager>bio], answer: n, texts: ["Extension of the manager of whoever runs the dispute under {licence}?", "The fee earner on the {licence} dispute is away. What is their boss's extension?"]}
  - {path: [report, roll], answer: bench, texts: ["Do the judges in {case} and {case2} sit on the same court?", "Which courts do the authors of {case} and {case2} belong to?"]}
  - {path: [deed, entry], answer: date, texts: ["Which covers the older mark, {licence} or {licence2}?", "Was the mark in {licence} filed before the one in {licence2}?"]}
  - {path: [docket, filer>bio, manager>bio], answer: city, pick: latest, texts: ["Where is the manager of whoever last docketed {mark}?", "Which office has the boss of the attorney on the newest docket entry for {mark}?"]}
  - {path: [file, deed, mark>docket], answer: status, pick: latest, texts: ["What is the current status of the mark in {matter}?", "Latest docket status of the mark in the {wares} dispute over {breach}?"]}
  - {path: [deed, mark>docket], answer: filer, pick: earliest, texts: ["Who first docketed the mark in {licence}?", "Who made the earliest docket entry for the mark licensed by {licence}?"]}
