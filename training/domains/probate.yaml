# A probate registry: deaths, estates, grants, executors, their solicitors and valuations.
things: {deceased: person, estate: PR99^99999|est/9999/~~, grant: 9999-9999-9999, executor: person 0.2, solicitor: <Family> & Daughters|<Family> <Family> Solicitors|Notaría <Family> 0.6, account: CL 99-99-99 9999}
lists:
  occupation: [piano tuner, midwife, lighthouse keeper, schoolteacher, beekeeper, tailor, railway guard, florist]
  asset: [a cottage, a narrowboat, a stamp collection, an orchard, premium bonds, a corner shop]
  form: [probate, double probate, limited probate, probate of a copy will]
  relation: [niece, son, neighbour, godchild, cousin, business partner]
  bank: [Tollmere Mutual, Ashgarth Savings, Brindlow Trust Bank, Quenby and Harle]
  paper: [The codicil, The death certificate, The statement of truth, The funeral account, The notice to creditors]
  note: [is held on the file, was checked against the original, shows no alterations, has been returned by post, needs no further action]
records:
  notice:
    about: deceased
    texts:
      - "{deceased}, retired {occupation}, late of {city}, died on {date}. The estate file is {estate}."
      - "Deceased: {deceased}\nOccupation: {occupation}\nLast address: {city}\nEstate file: {estate}"
      - "We have opened estate file {estate} for a {occupation} from {city}, the late {deceased}."
  file:
    about: estate
    texts:
      - "The main asset of estate {estate} is {asset}. Grant {grant} has been issued."
      - "estate {estate} | main asset: {asset} | grant {grant}"
      - "Grant no. {grant} went out this morning for {estate}, the estate whose main asset is {asset}."
  sealed:
    about: grant
    texts:
      - "BE IT KNOWN that by grant {grant}, {form} is given to {executor} as executor."
      - "{date} SEALED grant={grant} type=\"{form}\" executor=\"{executor}\""
      - "{executor} is the executor named in grant {grant}, a grant of {form}."
  oath:
    about: executor
    texts: ["I, {executor}, living in {city}, have instructed {solicitor} as my solicitors.", "Executor: {executor}\nLives in: {city}\nSolicitors: {solicitor}", "{solicitor} are the solicitors for {executor}, who lives in {city}."]
  firm:
    about: solicitor
    texts: ["{solicitor} charge a fee of {amount} and use client account {account}.", "From: {solicitor}\nTo: Probate Registry\nOur fee is {amount}. Please pay into client account {account}."]
  banking:
    about: account
    texts: ["Client account {account} is held at {bank}.", "bank: {bank}; client account: {account}"]
  valuation:
    about: estate
    revised: true
    texts: ["On {date} estate {estate} was valued at {amount}.", "Valuation {date}\nEstate: {estate}\nNet value: {amount}"]
filler: ["{paper} {note}.", "The registrar confirms that it {note}.", "{paper}, lodged on {weekday}, {note}.", "{paper}, brought in by a {relation}, {note}."]
noise: ["The will search counter in {city} closes on {weekday}.", "A leaflet tells executors how to have {asset} valued.", "Sealed copies of a grant take {n} days."]
questions:
  - {path: [sealed], answer: executor, texts: ["Who is the executor named in grant {grant}?", "Executor of grant {grant}?"]}
  - {path: [notice, estate>file], answer: asset, texts: ["What is the main asset of the estate of {deceased}?", "What is the main asset in the estate of the {occupation} from {city}?"]}
  - {path: [notice, estate>file, grant>sealed], answer: executor, texts: ["Who is the executor named in the grant for the estate of {deceased}?", "Who is executor under the grant for the estate of the {occupation} from {city}?"]}
  - {path: [notice, estate>file, grant>sealed, executor>oath], answer: solicitor, texts: ["Which solicitors act for the executor of the estate of the {occupation} from {city}?", "Which solicitors did the executor named in the grant for {deceased}'s estate instruct?"]}
  - {path: [file, grant>sealed, executor>oath], answer: city, texts: ["Where does the executor named in the grant for estate {estate} live?", "Estate {estate}: where does the executor live?"]}
  - {path: [sealed, executor>oath, solicitor>firm, account>banking], answer: bank, texts: ["Which bank holds the client account of the solicitors for the executor of grant {grant}?", "The executor in grant {grant} has solicitors. At which bank is their client account?"]}
  - {path: [notice, estate>file, grant>sealed], answer: form, texts: ["What type of grant was issued for the estate of the {occupation} from {city}?", "A {occupation} of {city} has died. What type of grant did the estate get?"]}
  - {path: [sealed, grant>file.grant, estate>notice.estate], answer: deceased, texts: ["Whose estate is {executor} the executor of?", "Who is the deceased in the estate covered by the grant to {executor}?"]}
  - {path: [notice, estate>valuation], answer: amount, pick: latest, texts: ["What is the latest valuation of the estate of {deceased}?", "At what was the estate of the {occupation} from {city} most recently valued?"]}
  - {path: [sealed, grant>file.grant, estate>valuation], answer: amount, pick: earliest, texts: ["What was the first valuation of the estate whose grant names {executor}?", "Earliest valuation of the estate where {executor} is executor?"]}
  - {path: [notice, estate>file, grant>sealed], answer: form, texts: ["Did the estates of {deceased} and {deceased2} get the same type of grant?", "What types of grant were issued for the estates of {deceased} and {deceased2}?"]}
  - {path: [sealed, executor>oath, solicitor>firm], answer: amount, texts: ["Whose solicitors charge the higher fee, the executor of grant {grant} or of grant {grant2}?", "Compare the fees of the solicitors for the executors in grants {grant} and {grant2}."]}
