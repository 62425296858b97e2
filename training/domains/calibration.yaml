# A calibration laboratory: certificates, instruments and standards.
staffed: false
linked: true
things: {cert: C99-99999|cal.%%%%%%, serial: SN^^99999|99~~9999, model: ^^-999|<Word> 999^ 0.8, standard: ref-~~99|ΠΡ-9999 0.8, procedure: CP-999.9|wi_9999 0.8, customer: company 0.8, tech: person 0.88}
roles: {signatory: tech, custodian: tech, author: tech, manager: tech, rep: tech, checker: tech, old: procedure}
aliases: {tech: {mail: address}}
lists:
  finding: [zero offset // a zero error, span drift // a drifting span, hysteresis, noisy readings // unstable readings, non-linearity]
  load: [low range, mid range, full scale, overload]
  use: [cleanroom, boiler house, test cell, paint line, pharmacy]
  wing: [Annex, East Wing, Basement, Mezzanine, Front Block]
  grade: [primary, transfer, working, travelling]
  maker: [Orlavik, Tesmond, Quillon Werke, Hadaro]
  gear: [The humidity logger, The granite table, The oil bath]
  note: [is booked all week, needs a new label, settled overnight]
records:
  certificate:
    about: cert
    texts:
      - "CERTIFICATE {cert}\nItem: {serial}\nAs found: {finding} at {load}\nReference: {standard}\nProcedure: {procedure}\nSignatory: {signatory}"
      - "lims: issued {cert} uut={serial} ref={standard} proc={procedure} as_found=\"{finding}, {load}\" signed={signatory.mail}"
      - "Instrument {serial} was compared with standard {standard} in accordance with {procedure}, and showed {finding} at {load}. {signatory} signed the results as {cert}."
  booking:
    about: serial
    texts:
      - "Goods in: one {model}, serial {serial}, from the {use} of {customer} in {city}. Booked in by {tech}."
      - "{serial}\tmodel {model}\towner {customer}\t{use}, {city}\tbooked in {tech.mail}"
      - "From: {tech.mail}\nSubject: {serial}\n\nI booked in this {model} for {customer}. It lives in their {city} {use}."
  sheet:
    about: model
    texts: ["The {model} is made by {maker}. Recalibrate every {n} months; default procedure {procedure}.", "Model: {model}\nManufacturer: {maker}\nInterval: {n} months\nDefault procedure: {procedure}"]
  reference:
    about: standard
    texts: ["{standard} is a {grade} standard with an uncertainty of {n} ppm, in the custody of {custodian}.", "std={standard} grade={grade} uncertainty={n}ppm custodian={custodian.mail}"]
  method:
    about: procedure
    texts: ["{procedure}, written by {author}, supersedes {old}. Let the item soak for {n} hours.", "Doc: {procedure}\nAuthor: {author.mail}\nSupersedes: {old}\nSoak: {n} h"]
  contract:
    about: customer
    texts: ["{customer} are promised a turnaround of {n} days. {rep} is their account rep.", "Customer {customer} | turnaround {n} days | rep {rep.mail}"]
  directory:
    about: tech
    texts: ["{tech}\t{tech.mail}\toffice {wing}\text {n}\tmanager {manager}", "{tech} ({tech.mail}, extension {n}) has an office in the {wing} and is managed by {manager}.", "cn: {tech}\nmail: {tech.mail}\noffice: {wing}\nextension: {n}\nmanager: {manager.mail}"]
  drift:
    about: standard
    revised: true
    texts: ["{date} interim check {standard} drift={n}ppm by={checker.mail}", "{checker} checked {standard} on {date} and measured a drift of {n} ppm.", "Control chart for {standard}\nDate: {date}\nDrift: {n} ppm\nChecked: {checker}"]
  price:
    about: model
    revised: true
    texts: ["From {date}, calibrating a {model} costs {amount}.", "Price list {date} | {model} | fee {amount}"]
filler: ["{gear} {note}.", "{gear} in the {wing} {note}.", "The {wing} is audited on {weekday}."]
noise: ["{gear} {note}, says {other_tech}.", "A visitor from {maker} is in the {wing} on {weekday}."]
questions:
  - {path: [certificate], answer: signatory, texts: ["Who signed {cert}?", "Who signed for {finding} at {load}?"]}
  - {path: [booking], answer: customer, texts: ["Whose is {serial}?", "Who owns the instrument from the {use} in {city}?"]}
  - {path: [certificate, reference], answer: n, texts: ["What is the uncertainty of the standard used for {cert}?", "How good was the reference that showed {finding} at {load}?"]}
  - {path: [booking, serial>certificate.serial], answer: finding, texts: ["What did we find on the instrument from the {city} {use}?", "What was wrong with the unit from the {use} in {city}?"]}
  - {path: [method, old>method], answer: author, texts: ["Who wrote the procedure that {procedure} replaced?", "Author of the predecessor of {procedure}?"]}
  - {path: [certificate, serial>booking, sheet], answer: n, texts: ["What recalibration interval applies to {cert}?", "How often should the model that showed {finding} at {load} be recalibrated?"]}
  - {path: [certificate, serial>booking, contract], answer: n, texts: ["What turnaround did we promise for {cert}?", "What turnaround does the owner of the item on {cert} get?"]}
  - {path: [certificate, reference, custodian>directory], answer: wing, texts: ["Where is the custodian of the standard on {cert}?", "We saw {finding} at {load}. Which office has the keeper of the reference?"]}
  - {path: [certificate, procedure>method, old>method], answer: n, texts: ["What was the soak time before the procedure on {cert} came in?", "Soak time in the procedure superseded by the one used on {cert}?"]}
  - {path: [certificate, signatory>directory, manager>directory], answer: n, texts: ["{cert} has a typo. What is the extension of the signatory's manager?", "Extension of the boss of whoever signed for {finding} at {load}?"]}
  - {path: [booking, contract, rep>directory], answer: n, texts: ["{serial} will be late. What extension is the account rep on?", "Extension of the rep for the {city} {use} unit?"]}
  - {path: [booking, sheet, procedure>method], answer: author, texts: ["Who wrote the default procedure for {serial}?", "Who wrote the default procedure for the model from the {use} in {city}?"]}
  - {path: [certificate, serial>booking, contract, rep>directory], answer: wing, texts: ["Which office is the account rep for {cert} in?", "An item showed {finding} at {load}. Where does its owner's rep sit?"]}
  - {path: [certificate, reference, custodian>directory, manager>directory], answer: n, texts: ["Extension of the manager of the custodian of the standard on {cert}?", "The custodian of the reference for {cert} is away. What do I dial for their boss?"]}
  - {path: [certificate, procedure>method, old>method, author>directory], answer: wing, texts: ["Where is the author of the procedure superseded by the one on {cert}?", "The method that found {finding} at {load} replaced another. Where does that one's author sit?"]}
  - {path: [booking, sheet, procedure>method, author>directory], answer: n, texts: ["Extension of the author of the default procedure for {serial}?", "What do I dial for the writer of the default procedure for the {city} {use} unit?"]}
  - {path: [booking, serial>certificate.serial, reference, custodian>directory], answer: n, texts: ["Extension of whoever keeps the standard {serial} was calibrated against?", "What do I dial for the custodian of the reference used on the {city} {use} instrument?"]}
  - {path: [certificate, reference], answer: n, texts: ["Which used the better standard, {cert} or {cert2}?", "Compare the uncertainty of the references on {cert} and {cert2}."]}
  - {path: [booking, sheet], answer: maker, texts: ["Are {serial} and {serial2} from the same manufacturer?", "Who makes the models of {serial} and {serial2}?"]}
  - {path: [drift, checker>directory], answer: n, pick: latest, texts: ["Extension of whoever last checked {standard}?", "What do I dial for the latest checker of {standard}?"]}
  - {path: [certificate, standard>drift], answer: n, pick: earliest, texts: ["What drift did the standard on {cert} show at its first check?", "Earliest recorded drift of the reference that found {finding} at {load}?"]}
  - {path: [certificate, serial>booking, model>price], answer: amount, pick: latest, texts: ["What would repeating {cert} cost at the latest prices?", "What is the current fee for the model of the item on {cert}?"]}
