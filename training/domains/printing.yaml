# A commercial printer: job tickets, proofs, presses, paper and invoices.
linked: true
things: {invoice: INV/99/9999, job: j99-9999 0.1, client: company 0.8, press: <Word> 99|PR-^9 0.9, paper: ^^^-999 0.8, mill: <Family> Papers 0.7, staff: person 0.9}
roles: {minder: staff, rep: staff, checker: staff, boss: staff}
aliases: {staff: {mail: address}}
staffed: false
lists:
  product: [brochures, menus, calendars, posters, annual reports, wine labels]
  finish: [foil blocked // foiled, matt laminated // matt, spot varnished, die cut, embossed]
  grade: [silk, gloss, uncoated, kraft, linen]
  process: [litho, toner, inkjet, flexo]
  verdict: [approved, fix the bleed, too much magenta, fonts missing, new logo needed]
  topic: [Plate recycling, The guillotine, Blanket wash, Pallet wrap]
  state: [is on the night shift's list, is over budget, gets reviewed monthly, needs signing for]
records:
  bill:
    about: invoice
    texts:
      - "Invoice {invoice}, dated {date}, charges {amount} for work on job {job}. Raised by {checker}."
      - "{date} ledger POST {invoice} job={job} total={amount} raised_by={checker.mail}"
      - "From: {checker.mail}\nSubject: {invoice}\n\nI have raised our invoice for {job}, total {amount}. Please quote the number when paying."
  ticket:
    about: job
    texts:
      - "JOB {job}\nCustomer: {client}\nItem: {product}, {finish}\nRun: {amount}\nStock: {paper}\nPress: {press}"
      - "{client} want {amount} {product}, {finish}. Booked as {job} to run on {press} using {paper}."
      - "morning, {job} is up next on {press}: {product} for {client}, {finish}, {amount} copies. pull {paper} from the racks"
  account:
    about: client
    texts:
      - "{client} take delivery in {city} and pay at {n} days. Their sales rep is {rep}."
      - "Account: {client}\nDeliver to: {city}\nTerms: {n} days\nRep: {rep.mail}"
      - "| {client} | delivery {city} | net {n} | rep {rep} |"
  machine:
    about: press
    texts: ["{press} is our {process} press in bay {n}, minded by {minder}.", "Press: {press}\nProcess: {process}\nBay: {n}\nMinder: {minder.mail}"]
  stock:
    about: paper
    texts: ["{paper} is a {grade} sheet from {mill}, {amount} a pallet. Whiter than {other_paper}.", "stock={paper} grade={grade} mill={mill} pallet_price={amount}"]
  supplier:
    about: mill
    texts: ["{mill} make in {city}, with a lead time of {n} days. {rep} places our orders.", "Mill: {mill}, {city}\nLead time: {n} days\nBuyer: {rep.mail}"]
  who:
    about: staff
    texts: ["{staff} <{staff.mail}>, {city} office, ext. {amount}. Manager: {boss}.", "Reach {staff} at {staff.mail} or on extension {amount} in the {city} office. Reports to {boss}."]
  proof:
    about: job
    revised: true
    texts: ["Proof of {job} checked on {date} by {checker}: {verdict}.", "{date} prepress proof {job} [{verdict}] checker {checker.mail}"]
filler: ["{topic} {state}.", "From {weekday}: {topic} {state}."]
noise: ["Spare {grade} offcuts go to a school in {city}.", "{other_staff} reminds the bindery: {topic} {state}."]
questions:
  - {path: [bill], answer: amount, texts: ["How much is {invoice} for?", "What's the total on {invoice}?"]}
  - {path: [ticket], answer: client, texts: ["Who ordered the {finish} {product}?", "Whose job is {job}?"]}
  - {path: [bill, ticket], answer: product, texts: ["What did we print for {invoice}?", "What item was the job billed on {invoice}?"]}
  - {path: [ticket, stock], answer: grade, texts: ["What grade of paper are the {finish} {product} on?", "What sort of sheet does {job} use?"]}
  - {path: [ticket, job>bill.job], answer: amount, texts: ["What did we charge for the {finish} {product}?", "Invoice total for {client}'s {product}?"]}
  - {path: [bill, ticket, account], answer: n, texts: ["What payment terms apply to {invoice}?", "How many days' credit has the customer whose job is on {invoice}?"]}
  - {path: [bill, ticket, machine], answer: process, texts: ["By what process was the work on {invoice} printed?", "What kind of press ran the job billed on {invoice}?"]}
  - {path: [ticket, stock, supplier], answer: n, texts: ["We're out of paper for the {finish} {product}. What's the lead time?", "Lead time at the mill that makes the stock for {job}?"]}
  - {path: [ticket, machine, minder>who], answer: amount, texts: ["Extension of the minder of the press running the {finish} {product}?", "{job} is smudging. What extension is the press operator on?"]}
  - {path: [ticket, account, rep>who], answer: city, texts: ["Which office is the sales rep for the {finish} {product} in?", "Where does the rep for the customer on {job} work?"]}
  - {path: [bill, checker>who, boss>who], answer: amount, texts: ["Extension for the manager of whoever raised {invoice}?", "{invoice} was raised in error. What's the extension of its author's boss?"]}
  - {path: [stock, supplier, rep>who], answer: boss, texts: ["Who manages the buyer for the {grade} sheet from {mill}?", "Who does the person who orders {paper} report to?"]}
  - {path: [bill, ticket, account, rep>who], answer: amount, texts: ["{invoice} is overdue. What extension is the customer's rep on?", "Extension of the rep for the customer whose job {invoice} covers?"]}
  - {path: [bill, ticket, stock, supplier], answer: city, texts: ["Where was the paper for {invoice} made?", "Where is the mill behind the stock for the job on {invoice}?"]}
  - {path: [ticket, stock, supplier, rep>who], answer: amount, texts: ["Extension of whoever buys the paper for the {finish} {product}?", "What's the extension of our buyer at the mill supplying {client}'s {product}?"]}
  - {path: [ticket, machine, minder>who, boss>who], answer: city, texts: ["Where does the manager of the minder printing the {finish} {product} sit?", "Office of the boss of whoever minds the press for {job}?"]}
  - {path: [ticket, account, rep>who, boss>who], answer: amount, texts: ["The {finish} {product} are late. Extension of the sales rep's manager?", "Extension of the manager of the rep for {job}'s customer?"]}
  - {path: [bill, ticket], answer: client, texts: ["Are {invoice} and {invoice2} for the same customer?", "Did one client order the jobs on {invoice} and {invoice2}?"]}
  - {path: [ticket, stock], answer: mill, texts: ["Is the paper for {job} and {job2} from the same mill?", "Which mills supply {job} and {job2}?"]}
  - {path: [bill, job>proof], answer: verdict, pick: latest, texts: ["What came of the last proof of the job on {invoice}?", "Latest proof verdict for the work billed on {invoice}?"]}
  - {path: [proof, checker>who], answer: amount, pick: latest, texts: ["Extension of whoever checked the newest proof of {job}?", "What extension is {job}'s most recent proof checker on?"]}
  - {path: [ticket, job>proof, checker>who], answer: boss, pick: earliest, texts: ["Who manages the checker of the first proof of the {finish} {product}?", "Who does the earliest proof checker of {client}'s {product} report to?"]}
