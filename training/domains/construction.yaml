# Site diaries, permits and subcontractors.
staffed: true
things: {snag: code, foreman: person 0.1, package: code, firm: company 0.6, mailbox: address, site: name 0.7, permit: code, inspector: person 0.7}
lists:
  defect: [a cracked slab, ponding on the roof, exposed rebar, a bowed wall, a blocked drain, missing fire stopping]
  stage: [not started, first fix, suspended, awaiting materials, practically complete, signed off]
records:
  diary: {about: snag, texts: ["{snag}: {defect}, {package}. Raised by {foreman}.", "Site diary, {date}. Dry until noon, {n} operatives on. Walking the east side with {colleague}, {foreman} came across {defect} in the work done under {package}. The area was taped off and photographed, and it went on the list as {snag}.", "{foreman} won't take the handover (cost it to {package}) because of {defect}. Photos are under {snag}."]}
  award: {about: package, texts: ["{package} let to {firm}, {amount}, at {site}.", "Tenders for {site} were opened on {date}. {colleague} went through the exclusions and recommended {firm}, whose price of {amount} was accepted. The works will be known as {package} from here on.", "Gate passes please for the {firm} crew, who start at {site} soon (our ref {package}, agreed sum {amount})."]}
  progress: {about: package, revised: true, texts: ["{date} {package}: {stage}", "At the meeting of {date}, {colleague} took everyone through the programme and reported {package} as {stage}.", "For the client's report of {date}, put down {stage} against {package}."]}
  prequal: {about: firm, texts: ["{firm}, yard in {city}, notices to {mailbox}.", "We have vetted {firm} and found their accounts in order. They operate out of {city} and ask that anything formal goes to {mailbox}.", "Try {mailbox} if nobody at {firm} picks up; their {city} yard shuts early."]}
  cover: {about: mailbox, texts: ["From: {mailbox}\nOur public liability limit is {amount}.", "The broker's certificate came in from {mailbox} on {date}. {colleague} has read it, and they are covered for third-party claims up to {amount}.", "Indemnity {amount}, per {mailbox}."]}
  setup: {about: site, texts: ["{site}, {city}. Consent {permit}.", "We took possession of {site} in {city} on {date}. Hoarding and cabins are up, and the council's approval, {permit}, is posted at the gate.", "Quote {permit} when booking road closures in {city} for {site}."]}
  consent: {about: permit, texts: ["{permit} granted {date}. Officer: {inspector}.", "The authority has considered the drawings and on {date} approved application {permit}. Foundations may not be covered until {inspector} has seen them.", "{inspector} of building control rang about the conditions on {permit}, issued {date}."]}
  officer: {about: inspector, texts: ["{inspector}: building control, {city} desk.", "After {n} years in private practice, {inspector} joined the authority and now sits at its {city} branch.", "Post for {inspector} goes to the town hall in {city}."]}
  toolbox: {about: foreman, times: [0, 2], texts: ["{foreman} gave a toolbox talk on reporting defects; {n} attended.", "{foreman} found the subcontractor car park locked on {weekday}.", "Hot work permit training booked for {foreman}, {date}.", "Expenses, {foreman}: {amount}, site travel."]}
  chase: {about: snag, times: [0, 2], texts: ["{colleague} asks who is paying for {snag}. No reply yet.", "The photos of defect {snag} are too dark to use.", "{snag} held over to the next subcontractor meeting, {date}."]}
  admin: {about: package, times: [1, 3], texts: ["{n} drawings reissued for {package}.", "Skip hire of {amount} recharged to {package}.", "The contract folder for {package} is with {colleague}.", "Insurance checklist template added to {package} on {date}."]}
  trade: {about: firm, times: [0, 2], texts: ["{firm} declined to price a job in {city}.", "A van from {firm} blocked the site gate on {date}.", "{firm} was invited to the contractors' safety day."]}
  bounce: {about: mailbox, times: [0, 2], texts: ["From: {mailbox}\nAway until {date}.", "Insurance newsletter sent to {mailbox}.", "{colleague} added {mailbox} to the drawing portal."]}
  weather: {about: site, times: [0, 2], texts: ["Crane winded off at {site} for {n} hours.", "A neighbour of {site} asked whether we have permission to work late.", "Fire extinguishers at {site} inspected by {colleague}."]}
  fee: {about: permit, times: [0, 2], texts: ["Fee of {amount} paid on {permit}.", "{colleague} laminated a copy of building permit {permit}.", "{permit} was not visible on the council portal on {date}."]}
questions:
  - {path: [diary], answer: defect, texts: ["{snag} what's wrong", "What flaw did {foreman} spot?"]}
  - {path: [award], answer: firm, texts: ["who won {package}", "Which subcontractor was given {package}?"]}
  - {path: [diary, award], answer: firm, texts: ["subbie at fault for {snag}?", "Which contractor did the work in which {foreman} found a defect?"]}
  - {path: [setup, consent], answer: inspector, texts: ["{site} inspector", "Who oversees the building permit for {site}?"]}
  - {path: [award, diary], answer: foreman, texts: ["who snagged {firm} at {site}", "Who reported a flaw in the job that {firm} won at {site}?"]}
  - {path: [diary, award, prequal], answer: city, texts: ["{snag} contractor based where", "Where is the company based whose work {foreman} faulted?"]}
  - {path: [diary, award, setup], answer: permit, texts: ["permit no. for {snag}", "Which building permit covers the project where {foreman} found a defect?"]}
  - {path: [setup, consent, officer], answer: city, texts: ["{site} inspector's office?", "Where does the official in charge of the permit for {site} work?"]}
  - {path: [award, prequal, cover], answer: amount, texts: ["{package} subbie insured for?", "How much insurance does the company that won {package} carry?"]}
  - {path: [diary, award, prequal, cover], answer: amount, texts: ["insurance limit behind {snag}", "How much insurance has the contractor whose work {foreman} faulted?"]}
  - {path: [diary, award, setup, consent], answer: inspector, texts: ["council inspector for {snag}?", "Which official oversees the permit for the project where {foreman} reported a flaw?"]}
  - {path: [progress], answer: stage, pick: latest, texts: ["{package} where are we now", "What is the latest state of {package}?"]}
  - {path: [diary, progress], answer: stage, pick: latest, texts: ["latest on the works behind {snag}", "How far along now is the job in which {foreman} found a defect?"]}
  - {path: [diary, award], answer: amount, texts: ["bigger contract, {snag} or {snag2}?", "Was the job faulted by {foreman} worth more than the one faulted by {foreman2}?"]}
