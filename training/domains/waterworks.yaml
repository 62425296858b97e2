# A water utility: customer calls, work orders, mains, supply zones and treatment works.
staffed: false
linked: true
things: {call: C9999999|CX-99999, job: WO-999999|wo99999 0.15, main: M9999/^^ 0.4, zone: DMA999|Z-^^99 0.75, works: name 0.8, firm: company 0.85, staff: person 0.9}
roles: {agent: staff, lead: staff, chemist: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  fault: [brown water // discoloured water, low pressure // weak flow, no supply // dry taps, chlorine taste, flooding, cloudy water // milky water]
  place: [school, bakery, care home // nursing home, farm, laundrette, hotel, surgery]
  fix: [clamp repair, flushing, valve swap, relining, air purge]
  pipe: [cast iron, ductile iron, PVC, polyethylene, steel]
  source: [borehole, river intake, upland reservoir, spring]
  base: [North Yard, Pump House, Control Centre, Weir Lodge, Lab Block]
  topic: [Night flow logging, Hydrant painting, Meter fitting, Sludge removal]
  remark: [is behind plan, resumes after the frost, passed audit, awaits a permit]
records:
  call:
    about: call
    texts:
      - "{date} inbound CALL on the faults line {call} premises={place} town={city} report={fault} agent={agent.mail} order={job}"
      - "{agent} took call {call} from a {place} in {city} about {fault}, and raised work order {job}."
      - "[{agent.mail}] {place} in {city} on the line, {fault}. logged {call}, it's going on {job}"
  job:
    about: job
    texts:
      - "Work order {job}: {fix} on main {main}. Contractor {firm}, supervised by {lead}. The final cost was {amount}."
      - "NETWORK WORK ORDER {job}\nMain: {main}\nWork: {fix}\nContractor: {firm}\nSupervisor: {lead.mail}\nCost: {amount}"
      - "From: {lead.mail}\nSubject: {job}\n{firm} finished the {fix} on {main} under my supervision. Cost came to {amount}."
  main:
    about: main
    texts:
      - "Main {main} is {pipe}, {n} years old, and lies in zone {zone}. It was laid by {firm}."
      - "| {main} | {pipe} | age {n} | zone {zone} | laid by {firm} |"
      - "{firm} laid {main} in {pipe} {n} years ago. Unlike {other_main}, it serves zone {zone}."
  zone:
    about: zone
    texts: ["Zone {zone} has {amount} properties, fed from {works}. Network controller: {staff}.", "zone={zone} properties={amount} works={works} controller={staff.mail}"]
  works:
    about: works
    texts: ["{works} treatment works draws on a {source}. Its chemist is {chemist}.", "Works: {works}\nSource: {source}\nChemist: {chemist.mail}"]
  firm:
    about: firm
    texts: ["{firm} dig out of {city} and guarantee work for {n} months.", "Contractor: {firm}\nDepot: {city}\nGuarantee: {n} months"]
  dir:
    about: staff
    texts: ["{staff} | {staff.mail} | {base} | ext {n} | manager {boss}", "{staff} works at {base} under {boss}. Dial {n} or write to {staff.mail}."]
  test:
    about: main
    revised: true
    texts: ["{date} SAMPLE {main} iron={n} sampler={staff.mail}", "On {date} {staff} sampled main {main}: iron at {n} micrograms a litre."]
filler: ["{topic} {remark}.", "{base} reports: {topic} {remark}.", "Stocks of {pipe} are counted each {weekday}."]
noise: ["Bowsers return from {city} on {weekday}.", "{other_staff} left a listening stick at {base}."]
questions:
- {path: [job], answer: amount, texts: ["What did {job} cost?", "How much was spent on {job}?"]}
- {path: [call], answer: agent, texts: ["Who took the {city} {place}'s call?", "Which agent spoke to the {place} in {city}?"]}
- {path: [call, job>job], answer: fix, texts: ["What was done about {fault} at the {place}?", "What work was ordered for the {place} with {fault}?"]}
- {path: [job, job>call.job], answer: fault, texts: ["What complaint led to the {fix} on {main}?", "What did the caller report before the {fix} on {main}?"]}
- {path: [main, zone>zone], answer: works, texts: ["Which works feeds {main}?", "What plant supplies the zone of {main}?"]}
- {path: [call, job>job, main>main], answer: pipe, texts: ["What is the main behind {call} made of?", "Material of the main on the work order for {call}?"]}
- {path: [call, job>job, firm>firm], answer: n, texts: ["The {place} has {fault} again. How long is the repair guaranteed?", "What guarantee does the contractor give for {fault} at the {place}?"]}
- {path: [call, job>job, lead>dir], answer: n, texts: ["Extension of the supervisor of the {city} {place} job?", "The {place} in {city} rang back. What is the supervisor's extension?"]}
- {path: [call, agent>dir, boss>dir], answer: base, texts: ["Where is the manager of the agent on {call} based?", "Who took {call}, and where does their boss work?"]}
- {path: [job, main>main, zone>zone], answer: amount, texts: ["How many properties could {job} cut off?", "How many properties are in the zone of the main on {job}?"]}
- {path: [job, main>main, firm>firm], answer: city, texts: ["Where is the firm that laid the main on {job} based?", "Depot of whoever first laid the pipe in {job}?"]}
- {path: [main, zone>zone, works>works], answer: source, texts: ["What source does the water in {main} come from?", "What does the works feeding {main}'s zone draw on?"]}
- {path: [call, job>job, main>main, zone>zone], answer: works, texts: ["Which works supplies the {place} that reported {fault}?", "A {place} had {fault}. Which works feeds the repaired main's zone?"]}
- {path: [call, job>job, lead>dir, boss>dir], answer: n, texts: ["Extension for the boss of the {city} {place} job's supervisor?", "The {city} {place} is escalating. Extension of the supervisor's manager?"]}
- {path: [job, main>main, zone>zone, works>works], answer: chemist, texts: ["Which chemist should be told of {job}?", "Who is chemist at the works feeding the zone of {job}'s main?"]}
- {path: [job, main>main, zone>zone, staff>dir], answer: base, texts: ["Where does the network controller for {job} sit?", "Where is the controller of the zone of {job}'s main based?"]}
- {path: [main, zone>zone, works>works, chemist>dir], answer: n, texts: ["{main} smells odd. What is the chemist's extension?", "Extension of the chemist at the works supplying {main}?"]}
- {path: [call, job>job], answer: amount, texts: ["Which cost more to fix, {call} or {call2}?", "Compare the work order costs for {call} and {call2}."]}
- {path: [job, main>main], answer: n, texts: ["Was the older main on {job} or {job2}?", "How old are the pipes in {job} and {job2}?"]}
- {path: [test, staff>dir], answer: boss, pick: latest, texts: ["Who manages whoever last sampled {main}?", "Whom does the latest sampler of {main} report to?"]}
- {path: [job, main>test], answer: n, pick: latest, texts: ["Latest iron level in the main on {job}?", "What is the newest iron reading where {job} was done?"]}
- {path: [call, job>job, main>test], answer: n, pick: earliest, texts: ["First iron reading on the main serving the {city} {place}?", "How much iron was in the earliest sample for the {city} {place}?"]}
