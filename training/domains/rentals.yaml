# A plant hire firm: damage claims, hire contracts, machines, depots and building sites.
staffed: true
linked: true
things: {claim: DMG9999, hire: H-999999 0.2, unit: ^^999 0.45, model: <Word> 99^ 0.8, site: <Word> Wharf|<Word> Road 0.65, hirer: company 0.8, depot: name 0.88, staff: person 0.88}
roles: {assessor: staff, clerk: staff, keeper: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  harm: [cracked windscreen // broken screen, bent ram, torn track // ripped track, burst hose // split hose, dented cab, seized engine // engine seizure]
  how: [a rollover, vandalism, a flood, a collision, unloading]
  type: [digger, dumper, telehandler, roller, boom lift]
  colour: [yellow, orange, green, white, red]
  project: [school, bypass, warehouse, clinic, reservoir]
  topic: [The wash bay, Fuel surcharge, Bucket stock, The low-loader]
  state: [needs sorting, is up for review, is fine this month, keeps coming up]
records:
  damage:
    about: claim
    texts:
      - "Claim {claim} on hire {hire}: {harm} after {how} near {city}. {assessor} assessed the repair at {amount}."
      - "ref={claim} hire={hire} damage={harm} cause={how} place={city} estimate={amount} assessor={assessor.mail}"
      - "{assessor}: just assessed {hire} in {city}. {harm}, they blame {how}. call it {amount}, raised {claim}"
  contract:
    about: hire
    texts:
      - "HIRE {hire}\nMachine: {unit}\nDeliver to: {site}\nPeriod: {n} days from {weekday}\nBooked by: {clerk}"
      - "From: {clerk.mail}\nSubject: Booking {hire}\n\nI have booked you machine {unit} for {n} days. It reaches {site} on {weekday}."
      - "{clerk} booked {unit} out to {site} on {weekday} under {hire}, for {n} days, as {other_unit} was busy."
  fleet:
    about: unit
    texts:
      - "Fleet number {unit} is a {colour} {model}, bought for {amount} and kept at the {depot} depot."
      - "{unit} | model {model} | {colour} | cost {amount} | home depot {depot}"
      - "New in at {depot}: {unit}, a {model} in {colour}. We paid {amount}, so go easy."
  rate:
    about: model
    texts: ["The {model} is a {type} weighing {n} tonnes. It hires at {amount} a week.", "{model} {type}\nWeight: {n} t\nWeekly rate: {amount}"]
  works:
    about: site
    texts: ["{hirer} are building a {project} at {site}, {city}.", "Site: {site}, {city}\nProject: {project}\nCustomer: {hirer}"]
  yard:
    about: depot
    texts: ["{keeper} runs the {depot} depot in {city}, which has {n} workshop bays.", "Depot {depot} | {city} | {n} bays | run by {keeper.mail}"]
  dir:
    about: staff
    texts: ["{staff} / {staff.mail} / {city} office / ext {n} / manager {boss}", "{staff} is on extension {n} at our {city} office, under {boss}. Mail: {staff.mail}."]
  credit:
    about: hirer
    revised: true
    texts: ["{date}: credit limit for {hirer} set at {amount} by {staff}.", "Credit check: {hirer}\nDate: {date}\nLimit: {amount}\nApproved: {staff.mail}"]
  meter:
    about: unit
    revised: true
    texts: ["{date} telematics {unit} engine_hours={amount}", "On {date} the clock on {unit} read {amount} hours."]
filler: ["{topic} {state}.", "{topic} {state}, ask on {weekday}."]
noise: ["Roadworks in {city} on {weekday}. {topic} {state}.", "Spare keys handed in at {other_depot}."]
questions:
  - {path: [damage], answer: amount, texts: ["What's the estimate on {claim}?", "Repair cost of the {harm} in {city}?"]}
  - {path: [contract], answer: site, texts: ["Where did {hire} go?", "Which site is {hire} for?"]}
  - {path: [damage, contract], answer: unit, texts: ["Which machine is {claim} about?", "Which unit got a {harm} from {how}?"]}
  - {path: [damage, assessor>dir], answer: n, texts: ["Extension of the assessor on {claim}?", "What extension is whoever assessed the {harm} in {city} on?"]}
  - {path: [contract, hire>damage.hire], answer: harm, texts: ["What got damaged on the {n}-day hire to {site}?", "What damage came of {weekday}'s hire to {site}?"]}
  - {path: [damage, contract, works], answer: hirer, texts: ["Which customer do we bill for {claim}?", "Who had the machine that got a {harm} from {how}?"]}
  - {path: [damage, contract, fleet], answer: depot, texts: ["Home depot of the machine on the hire in {claim}?", "Where do we keep the machine with the {harm} from {city}?"]}
  - {path: [damage, contract, clerk>dir], answer: city, texts: ["Which office booked the hire behind {claim}?", "Where is the person who booked the hire with the {harm} from {how} based?"]}
  - {path: [contract, fleet, rate], answer: amount, texts: ["What weekly rate applies to {hire}?", "Weekly price of the model sent to {site} for {n} days?"]}
  - {path: [contract, fleet, yard], answer: keeper, texts: ["Who runs the home depot of the machine on {hire}?", "{hire} never arrived. Who's in charge at the depot?"]}
  - {path: [fleet, yard, keeper>dir], answer: n, texts: ["Extension of whoever runs the depot for {unit}?", "I need the {colour} {model}. What's its depot head's extension?"]}
  - {path: [fleet, unit>contract.unit, works], answer: project, texts: ["What is being built where {unit} was hired out?", "What project did the {colour} {model} work on?"]}
  - {path: [damage, contract, fleet, rate], answer: n, texts: ["{claim} needs a recovery truck. How heavy is the machine?", "What does the model that got a {harm} in {city} weigh?"]}
  - {path: [damage, contract, fleet, yard], answer: n, texts: ["How many bays has the home depot of the machine hired in {claim}?", "How many bays are there where the machine with the {harm} from {how} is kept?"]}
  - {path: [contract, fleet, yard, keeper>dir], answer: boss, texts: ["Who manages the person running the depot of the machine on {hire}?", "Who does the depot head for {hire} report to?"]}
  - {path: [damage, contract, clerk>dir, boss>dir], answer: n, texts: ["Extension of the manager of whoever booked the hire in {claim}?", "{claim} had no waiver. What extension is the booking clerk's boss on?"]}
  - {path: [damage, contract, fleet, rate], answer: type, texts: ["What type of plant was damaged in {claim}?", "What sort of machine suffered a {harm} from {how}?"]}
  - {path: [contract, works], answer: hirer, texts: ["Are {hire} and {hire2} for the same customer?", "Whose sites did {hire} and {hire2} go to?"]}
  - {path: [fleet, rate], answer: n, texts: ["Which is heavier, {unit} or {unit2}?", "Does {unit} weigh more than {unit2}?"]}
  - {path: [contract, unit>meter], answer: amount, pick: latest, texts: ["Latest engine hours for the machine on {hire}?", "What's on the clock now of the unit sent to {site} for {n} days?"]}
  - {path: [contract, works, credit], answer: amount, pick: latest, texts: ["Current credit limit of the customer on {hire}?", "{hire} wants extending. What's their latest credit limit?"]}
  - {path: [credit, staff>dir], answer: city, pick: earliest, texts: ["Where is the person who first set a limit for {hirer} based?", "Which office approved the earliest credit limit for {hirer}?"]}
