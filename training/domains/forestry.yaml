# A forestry company: timber loads, felling jobs, stands, licences and sawmills.
staffed: false
linked: true
things: {load: WB 999999, job: fell-9999 0.15, stand: Cpt 999~ 0.2, licence: FL/9999/99 0.5, estate: <Word> Forest|<Word> Wood 0.8, mill: <Family> Sawmills 0.8, gang: company 0.8, staff: person 0.8}
roles: {scaler: staff, forester: staff, ranger: staff, boss: staff, older: licence}
aliases: {staff: {mail: address}}
lists:
  grade: [sawlogs, pulpwood, fence stakes, chipwood, veneer butts, poles]
  species: [larch, spruce, Douglas fir, beech, oak, pine]
  soil: [peat, clay, gravel, chalk, loam]
  work: [clearfell // clear-cut, thinning, windblow clearance // storm clean-up, ride widening]
  rule: [no felling in nesting season, no machines near streams, keep all deadwood, daylight haulage only]
  topic: [Deer fencing, The forest road, Weevil damage, Culvert repair]
  state: [must wait for drier ground, was walked again, is within budget, is worse after the frost]
records:
  note:
    about: load
    texts:
      - "{load} weighbridge: {n} t {grade}, loaded at {city}, job {job}, to {mill}, measured by {scaler.mail}"
      - "A lorry left {city} for {mill} with {n} tonnes of {grade} off job {job}. {scaler} measured it and wrote waybill {load}."
      - "Waybill: {load}\nFrom: {city}\nTo: {mill}\nJob: {job}\nProduct: {grade}, {n} t\nMeasurer: {scaler}"
  order:
    about: job
    texts:
      - "Works order {job}. {gang} shall carry out the {work} in {stand}, starting {weekday}, under the supervision of {forester}."
      - "From: {forester.mail}\nTo: {gang}\n\nPlease start {job} on {weekday}: {work} in {stand}. I'll be supervising."
      - "{job} | {work} | {stand} | starts {weekday} | contractor {gang} | supervisor {forester}"
  block:
    about: stand
    texts:
      - "{stand} is {n} hectares of {species} on {soil} in {estate}. Felling is covered by licence {licence}."
      - "Stand: {stand}\nProperty: {estate}\nCrop: {species}, {n} ha\nSoil: {soil}\nLicence: {licence}"
      - "Walked {stand} in {estate}, just past {other_stand}. Good {species}, {n} ha, {soil} underfoot. Licence is {licence}."
  permit:
    about: licence
    texts: ["Licence {licence} supersedes {older} and permits {amount} cubic metres, on one condition: {rule}.", "Licence: {licence}\nReplaces: {older}\nVolume: {amount} m3\nCondition: {rule}"]
  land:
    about: estate
    texts: ["{estate} lies outside {city}. The gate keys are with its ranger, {ranger}.", "{estate} | nearest town {city} | ranger {ranger.mail}"]
  firm:
    about: gang
    texts: ["{gang} run {n} harvesters from a yard in {city}.", "Contractor: {gang}\nYard: {city}\nHarvesters: {n}"]
  dir:
    about: staff
    texts: ["Reach {staff} at {staff.mail} or on extension {n} in the {city} office. Line manager: {boss}.", "{staff} <{staff.mail}>\nOffice {city}, ext {n}\nReports to {boss.mail}"]
  price:
    about: mill
    revised: true
    texts: ["On {date}, {staff} agreed a price of {amount} a load with {mill}.", "{date} | {mill} | price per load {amount} | negotiated by {staff.mail}"]
filler: ["{topic} {state}.", "{topic} {state}, we heard on {weekday}."]
noise: ["Chainsaw refresher in {city} on {weekday}. {topic} {state}.", "Orienteers will be in {other_estate} on {weekday}."]
questions:
  - {path: [note], answer: mill, texts: ["Where did {load} go?", "Who got the {grade} loaded at {city}?"]}
  - {path: [block], answer: soil, texts: ["What soil is {stand} on?", "What's the ground under the {species} in {estate}?"]}
  - {path: [note, order], answer: gang, texts: ["Who felled the timber on {load}?", "Which contractor cut the {grade} from {city}?"]}
  - {path: [order, block], answer: species, texts: ["What species is {job} cutting?", "What grows in the stand where {gang} have the {work}?"]}
  - {path: [block, stand>order.stand], answer: forester, texts: ["Who supervises work in the {species} on {soil}?", "Who oversees the job in the {species} at {estate}?"]}
  - {path: [note, order, block], answer: species, texts: ["What species was on {load}?", "What kind of tree were the {n} tonnes of {grade} cut from?"]}
  - {path: [note, order, firm], answer: city, texts: ["Where is the yard of the contractor on the job behind {load}?", "Where are the crew who cut the {grade} from {city} based?"]}
  - {path: [note, order, forester>dir], answer: n, texts: ["{load} was short. What's the supervisor's extension?", "Extension of the supervisor of the job that yielded the {grade} from {city}?"]}
  - {path: [order, block, permit], answer: rule, texts: ["What licence condition applies to {job}?", "What restriction is on the licence for the stand with {weekday}'s {work}?"]}
  - {path: [order, block, land], answer: ranger, texts: ["Who is ranger of the property that {job}'s stand is in?", "{gang} are locked out of the {work}. Who's the ranger there?"]}
  - {path: [block, permit, older>permit], answer: amount, texts: ["What volume did the previous licence for {stand} permit?", "How much could we fell under the licence replaced by the one for the {species} on {soil}?"]}
  - {path: [block, land, ranger>dir], answer: boss, texts: ["Who manages the ranger for {stand}?", "Who does the ranger of the wood with {n} ha of {species} report to?"]}
  - {path: [note, order, block, permit], answer: amount, texts: ["What volume is allowed by the licence that {load} was felled under?", "How much does the licence behind the {grade} from {city} permit?"]}
  - {path: [note, order, block, land], answer: city, texts: ["Which town is nearest the forest that {load} was cut in?", "Near which town did the {n} tonnes of {grade} grow?"]}
  - {path: [order, block, permit, older>permit], answer: rule, texts: ["The licence for the stand in {job} replaced another. What was its condition?", "What condition did the previous licence for {job} carry?"]}
  - {path: [order, block, land, ranger>dir], answer: n, texts: ["Extension of the ranger where {job} is under way?", "What's the ranger's extension for {weekday}'s {work}?"]}
  - {path: [note, order, forester>dir, boss>dir], answer: city, texts: ["Where is the manager of the supervisor of the job on {load} based?", "{load} is disputed. Which office is the felling supervisor's boss in?"]}
  - {path: [order, block], answer: n, texts: ["Is {job} or {job2} in the bigger stand?", "Compare the hectares of the stands in {job} and {job2}."]}
  - {path: [note, scaler>dir], answer: city, texts: ["Were {load} and {load2} measured by people from one office?", "Where are the measurers of {load} and {load2} based?"]}
  - {path: [note, price], answer: amount, pick: latest, texts: ["Latest price at the mill that took {load}?", "What does the buyer of the {grade} from {city} pay now?"]}
  - {path: [price, staff>dir], answer: boss, pick: latest, texts: ["Who manages whoever agreed the latest price with {mill}?", "Who's the boss of our most recent negotiator with {mill}?"]}
  - {path: [note, price, staff>dir], answer: n, pick: earliest, texts: ["Extension of whoever first agreed a price with the mill on {load}?", "Who did our earliest deal with the buyer of {load}? I need the extension."]}
