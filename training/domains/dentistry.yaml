# A group of dental surgeries: treatment notes, patients, laboratory work, materials and insurance plans.
staffed: false
linked: true
things: {visit: TX-999999|tx99999, job: L99/9999, patient: person 0.4, lab: company 0.85, material: <Word>-99|^^^999 0.8, plan: <Word> Care|<Word> Dental 0.85, staff: person 0.88}
roles: {dentist: staff, nurse: staff, regular: staff, liaison: staff, boss: staff, signer: staff}
aliases: {staff: {mail: address}}
lists:
  problem: [fractured cusp // broken cusp, deep caries // deep decay, failed filling, worn incisors // worn front teeth, missing premolar, loose post, cracked molar]
  piece: [crown, bridge, inlay, veneer, onlay, partial denture]
  shade: [A1, A2, A3, B1, B2, C2, D3]
  stuff: [zirconia, lithium disilicate, cobalt chrome, acrylic, gold alloy]
  allergy: [latex, penicillin, nickel, codeine, chlorhexidine, iodine]
  topic: [The autoclave log, The recall list, Waterline flushing, Sharps disposal, The X-ray sensor]
  remark: [was checked before surgery, comes up at the practice meeting, is behind again, satisfied the inspector]
records:
  note:
    about: visit
    texts:
      - "Treatment note {visit}, {city} surgery. {patient} attended with {problem}. Prepared by {dentist}, with {nurse} assisting. Impressions sent as lab job {job}."
      - "{visit} ({city})\nPt: {patient}\nDx: {problem}\nDentist: {dentist.mail}\nNurse: {nurse}\nLab job: {job}"
      - "{nurse} (nurse, {city}): just finished {visit} with dentist {dentist}. {patient}, {problem}. scan has gone off under {job}"
  docket:
    about: job
    texts:
      - "Lab docket {job}: one {piece}, shade {shade}, in {material}. Made by {lab}; signed off by {signer}."
      - "From: {signer.mail}\nSubject: {job}\n\nI have signed off the {piece} from {lab}. Shade {shade}, material {material}, margins good."
      - "| {job} | {piece} | shade {shade} | material {material} | lab {lab} | sign-off {signer.mail} |"
  chart:
    about: patient
    texts:
      - "{patient} is registered with {regular} and insured under {plan}. Medical alert: allergic to {allergy}."
      - "Patient: {patient}\nUsual dentist: {regular.mail}\nPlan: {plan}\nAllergy: {allergy}\nConsent form on file"
      - "Reception, please note that {patient} reacts to {allergy}, normally sees {regular}, and has cover through {plan}."
  laboratory:
    about: lab
    texts: ["{lab}, a laboratory in {city}, turns work round in {n} days. Our liaison is {liaison}.", "Lab: {lab}\nTown: {city}\nTurnaround: {n} days\nLiaison: {liaison.mail}"]
  sheet:
    about: material
    texts: ["{material} is {stuff}, guaranteed for {n} months. We buy it through {lab}.", "Material {material} ({stuff}); warranty {n} months; stockist {lab}. Not a substitute for {other_material}."]
  cover:
    about: plan
    texts: ["{plan} pays up to {amount} a year. Claims go through {liaison}.", "Plan: {plan}\nAnnual maximum: {amount}\nClaims contact: {liaison.mail}"]
  dir:
    about: staff
    texts: ["{staff} works from the {city} office under {boss}. Dial {n} or write to {staff.mail}.", "{staff} | {staff.mail} | office {city} | ext {n} | manager {boss}"]
  recall:
    about: patient
    revised: true
    texts: ["Check-up {date}: {patient} seen by {dentist}. Plaque score {n}.", "{date} recall pt={patient} plaque={n} examiner={dentist.mail}"]
filler: ["{topic} {remark}.", "On {weekday} the nurses said that it {remark}."]
noise: ["No hygienist in {city} this {weekday}.", "{other_staff} reports: {topic} {remark}."]
questions:
- {path: [note], answer: dentist, texts: ["Who was the dentist for {visit}?", "Which dentist treated the {problem} in {city}?"]}
- {path: [chart], answer: allergy, texts: ["What is {patient} allergic to?", "Any medical alert for {patient}?"]}
- {path: [note, job>docket], answer: shade, texts: ["What shade was ordered for {visit}?", "Which shade did we pick for the {problem} in {city}?"]}
- {path: [docket, job>note.job], answer: patient, texts: ["Which patient is {job} for?", "Whose is the {piece} in shade {shade}?"]}
- {path: [chart, plan>cover], answer: amount, texts: ["What is the annual maximum on {patient}'s plan?", "How much a year will {patient}'s insurer pay?"]}
- {path: [note, job>docket, lab>laboratory], answer: n, texts: ["What is the turnaround of the lab making the job from {visit}?", "How many days does the lab take for the {problem} seen in {city}?"]}
- {path: [note, job>docket, material>sheet], answer: n, texts: ["What warranty is on the material used for {visit}?", "The {city} patient with {problem} is back. How long is the material guaranteed?"]}
- {path: [note, patient>chart, plan>cover], answer: amount, texts: ["What is the yearly limit on the plan of the patient in {visit}?", "What annual maximum applies to {visit}?"]}
- {path: [note, nurse>dir, boss>dir], answer: n, texts: ["Extension for the manager of the nurse on {visit}?", "A nurse assisted with {problem} in {city}. What is their boss's extension?"]}
- {path: [docket, lab>laboratory, liaison>dir], answer: n, texts: ["{job} is overdue. What extension is our lab liaison on?", "Extension of our liaison with the lab that made the {shade} {piece}?"]}
- {path: [docket, job>note.job, patient>chart], answer: allergy, texts: ["What is the patient getting {job} allergic to?", "Any allergy to know of before fitting the {shade} {piece}?"]}
- {path: [chart, plan>cover, liaison>dir], answer: city, texts: ["Which office handles {patient}'s insurance claims?", "Where does the claims contact for {patient}'s plan work?"]}
- {path: [note, job>docket, lab>laboratory, liaison>dir], answer: boss, texts: ["Who manages our liaison with the lab used for {visit}?", "Who is the boss of the lab liaison for the {problem} in {city}?"]}
- {path: [note, job>docket, material>sheet, lab>laboratory], answer: city, texts: ["In which town is the stockist of the material in the lab job for {visit}?", "Where is the firm we buy {visit}'s material through?"]}
- {path: [note, patient>chart, plan>cover, liaison>dir], answer: n, texts: ["The insurer rejected {visit}. What is the claims contact's extension?", "Extension of the claims contact for the plan of the {city} patient with {problem}?"]}
- {path: [note, patient>chart, regular>dir, boss>dir], answer: city, texts: ["Where does the manager of the usual dentist of {visit}'s patient work?", "Take the patient in {visit}. Which office is their regular dentist's boss in?"]}
- {path: [note, job>docket, signer>dir, boss>dir], answer: n, texts: ["Extension for the manager of whoever signed off the lab work for {visit}?", "Lab work for the {problem} in {city} was signed off wrongly. What is that person's manager's extension?"]}
- {path: [note, job>docket], answer: lab, texts: ["Did {visit} and {visit2} go to the same lab?", "Which labs did the work for {visit} and {visit2}?"]}
- {path: [chart, plan>cover], answer: amount, texts: ["Whose plan pays more a year, {patient}'s or {patient2}'s?", "Compare the annual maximums of {patient} and {patient2}."]}
- {path: [recall, dentist>dir], answer: n, pick: latest, texts: ["Extension of whoever did {patient}'s latest check-up?", "Who examined {patient} at the most recent recall? I need their extension."]}
- {path: [note, patient>recall], answer: n, pick: latest, texts: ["Latest plaque score of the patient in {visit}?", "What is the newest plaque score for the {city} patient with {problem}?"]}
- {path: [note, patient>recall], answer: dentist, pick: earliest, texts: ["Who did the first check-up of the patient in {visit}?", "Who examined {visit}'s patient at their earliest recall?"]}
