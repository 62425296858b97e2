# A group of veterinary surgeries: consultations, patients, owners, medicines and lab work.
linked: true
things: {visit: v9999999, pet: <Word> <Family> 0.3, owner: person 0.5, insurer: <Word> Mutual|<Family> Pet Cover 0.85, drug: <word>cillin|<word>profen|<word>zole 0.8, lab: <Word> Diagnostics 0.9, staff: person 0.9}
roles: {vet: staff, usual: staff, liaison: staff, boss: staff}
aliases: {staff: {mail: address}}
staffed: false
lists:
  breed: [beagle, whippet, Burmese cat, lop rabbit, collie, ferret]
  sign: [vomiting // sickness, lameness // a limp, pruritus // itching, a cough, weight loss, haematuria // bloody urine]
  form: [tablets, oral paste, drops, injection]
  store: [in the fridge, in the locked cabinet, away from light, on the open shelf]
  finding: [raised urea, mild anaemia, all normal, low thyroxine, high glucose]
  topic: [The isolation ward, The autoclave, Puppy club, Kennel bedding]
  state: [needs a volunteer, is on the nurses' list, was checked today, costs more this year]
records:
  consult:
    about: visit
    texts:
      - "Consultation {visit}, {date}. {vet} saw {pet}, a {breed}, for {sign}. Prescribed {drug}; recheck in a week."
      - "Visit: {visit}\nPatient: {pet} ({breed})\nPresenting: {sign}\nRx: {drug}\nSeen by: {vet.mail}"
      - "[{vet.mail}] just finished {visit}, {pet} the {breed} with {sign}. can someone label up {drug} before they leave"
  patient:
    about: pet
    texts:
      - "{pet} belongs to {owner} and is registered with {usual} as usual vet. Microchip ends {amount}."
      - "Animal: {pet}\nOwner: {owner}\nUsual vet: {usual.mail}\nChip: {amount}"
      - "Dear {owner}, thank you for registering {pet}, chip {amount}. Your usual vet will be {usual}."
  client:
    about: owner
    texts:
      - "{owner} lives in {city} and insures with {insurer}. The balance on the account is {amount}."
      - "client | {owner} | home {city} | insurer {insurer} | owes {amount}"
      - "Reception note: {owner} rang from home in {city} about the {amount} owing. Policy is with {insurer}."
  policy:
    about: insurer
    texts: ["{insurer} take an excess of {amount} and want claims within {n} days. {liaison} handles their claims.", "Insurer: {insurer}\nExcess: {amount}\nClaim window: {n} days\nClaims handler: {liaison.mail}"]
  formulary:
    about: drug
    texts: ["{drug} comes as {form} and is kept {store}. Monitoring bloods go to {lab}.", "Medicine: {drug} ({form})\nKeep: {store}\nMonitoring lab: {lab}\nDo not confuse with {other_drug}"]
  laboratory:
    about: lab
    texts: ["{lab} in {city} report in {n} hours. {liaison} is our liaison.", "{lab} | {city} | turnaround {n} h | liaison {liaison.mail}"]
  who:
    about: staff
    texts: ["{staff}, {staff.mail}, is at the {city} surgery on extension {amount}. Line manager: {boss}.", "{staff} | {staff.mail} | {city} surgery | ext {amount} | reports to {boss.mail}"]
  bloods:
    about: pet
    revised: true
    texts: ["Bloods for {pet}, {date}, run by {lab}: {finding}.", "From: {lab}\nDate: {date}\nSubject: blood panel, {pet}\n\nResult: {finding}."]
filler: ["{topic} {state}.", "{topic} {state}, says the {weekday} shift."]
noise: ["A stray {breed} was handed in at {city}.", "{other_staff} asks us to note: {topic} {state}."]
questions:
  - {path: [consult], answer: drug, texts: ["What was prescribed at {visit}?", "What did we give the {breed} with {sign}?"]}
  - {path: [patient], answer: owner, texts: ["Who owns {pet}?", "Whose animal is {pet}?"]}
  - {path: [consult, formulary], answer: store, texts: ["How is the drug from {visit} stored?", "Where do we keep what the {breed} got for {sign}?"]}
  - {path: [consult, vet>who], answer: city, texts: ["Which surgery is the vet from {visit} at?", "Where does whoever saw the {breed} with {sign} work?"]}
  - {path: [client, owner>patient.owner], answer: usual, texts: ["Who is the usual vet for {owner}'s animal?", "Which vet is {owner}'s pet registered with?"]}
  - {path: [consult, patient, client], answer: city, texts: ["Where does the owner of the patient in {visit} live?", "The {breed} with {sign} needs a home visit. Which town?"]}
  - {path: [consult, patient, client], answer: insurer, texts: ["Which insurer do we claim from for {visit}?", "Who does the owner of the {breed} with {sign} insure with?"]}
  - {path: [consult, formulary, laboratory], answer: n, texts: ["Turnaround at the lab that monitors the drug from {visit}?", "How long do monitoring bloods take for the medicine the {breed} got for {sign}?"]}
  - {path: [consult, patient, usual>who], answer: amount, texts: ["Extension of the usual vet of the animal seen at {visit}?", "The {breed} with {sign} is worse. What extension is its regular vet on?"]}
  - {path: [consult, vet>who, boss>who], answer: amount, texts: ["There's a complaint about {visit}. What's the extension of the vet's manager?", "Extension for the boss of whoever treated the {breed} for {sign}?"]}
  - {path: [patient, client, policy], answer: amount, texts: ["What excess applies to {pet}?", "What excess does the insurer of {pet}'s owner take?"]}
  - {path: [formulary, laboratory, liaison>who], answer: city, texts: ["Where is our liaison for the lab that monitors {drug}?", "Which surgery is the lab liaison for the {form} kept {store} at?"]}
  - {path: [consult, patient, client, policy], answer: n, texts: ["How long do we have to claim for {visit}?", "What's the claim window with the insurer of the {breed} with {sign}?"]}
  - {path: [consult, patient, client, policy], answer: liaison, texts: ["Who handles claims to the insurer of the owner in {visit}?", "Who will do the insurance claim for the {breed} with {sign}?"]}
  - {path: [patient, client, policy, liaison>who], answer: amount, texts: ["{pet}'s claim is stuck. Which extension do I ring?", "Extension of the claims handler for the insurer of {pet}'s owner?"]}
  - {path: [consult, formulary, laboratory, liaison>who], answer: boss, texts: ["Who manages our liaison with the lab monitoring the drug from {visit}?", "Who does the lab liaison for {visit}'s prescription report to?"]}
  - {path: [consult, patient, usual>who, boss>who], answer: city, texts: ["Where does the manager of the usual vet of {visit}'s patient work?", "Which surgery has the boss of the regular vet of the {breed} with {sign}?"]}
  - {path: [patient, client], answer: insurer, texts: ["Do {pet} and {pet2} have the same insurer?", "Do the owners of {pet} and {pet2} insure with one firm?"]}
  - {path: [consult, formulary], answer: form, texts: ["Do the drugs from {visit} and {visit2} come in the same form?", "Compare the dosage forms prescribed at {visit} and {visit2}."]}
  - {path: [consult, pet>bloods], answer: finding, pick: latest, texts: ["What did the latest bloods show for the patient in {visit}?", "Newest blood result for the {breed} with {sign}?"]}
  - {path: [bloods, laboratory], answer: city, pick: latest, texts: ["Where is the lab that ran {pet}'s latest bloods?", "To which town did {pet}'s most recent sample go?"]}
  - {path: [consult, pet>bloods, laboratory], answer: liaison, pick: earliest, texts: ["Who liaises with the lab that ran the first bloods for {visit}'s patient?", "Our liaison for the earliest blood panel of the {breed} with {sign}?"]}
