# A producing theatre: shows, directors, actors, agents and touring houses.
things: {show: The Widow of <Word>|<Family>'s Daughter|A Night in <Word>, director: person 0.5, actor: person 0.3, agent: person 0.6, agency: company 0.6, venue: <Family> Playhouse|<Word> Hall 0.6, troupe: <Word> Players|<Word> Ensemble 0.6}
roles: {star: actor, understudy: actor, founder: director}
lists:
  genre: [farce // comedy, chamber musical // musical, tragedy, ghost story // supernatural play, verse drama // play in verse]
  setting: [a lighthouse, a sleeper train // a night train, a pawnshop, a besieged convent // a nunnery under siege, a seaside hotel // a hotel on the coast, a tax office]
  skill: [stage combat, tap dancing, puppetry, the accordion, aerial silks]
  stage: [thrust, proscenium, in-the-round, traverse]
  topic: [The wardrobe store, The interval bar, The fly floor, Captioning, The youth company, The prompt desk]
  remark: [needs attention before press night, was raised at the company meeting, is short of hands, has a new rota, pleased the trustees]
records:
  announcement:
    about: show
    texts:
      - "We are thrilled to announce {show}, a {genre} set in {setting}. {director} directs, {star} takes the lead with {understudy} covering, and it opens at {venue}."
      - "Coming to {venue} after {other_show} closes: {star} stars in {show}, {director}'s staging of a {genre} that unfolds in {setting}. Understudy: {understudy}."
      - "{show}\nA {genre}. Scene: {setting}.\nDirected by {director}\nLead ... {star}\nCover ... {understudy}\nHouse: {venue}"
  programme:
    about: actor
    texts: ["{actor} trained in {city} and is known for {skill}. Represented by {agent}.", "Drama school in {city} gave {actor} a lasting love of {skill}. All enquiries go to {agent}."]
  contact:
    about: agent
    texts: ["Dear casting team,\nI have moved to {agency} and my {n} clients have come with me.\nWarmly, {agent}", "stage door chat: {agent} is at {agency} these days, looks after {n} actors. not {other_agent}, that's someone else"]
  remittance:
    about: agency
    texts: ["Contracts for {agency} go to their {city} office. We pay them every {weekday}.", "payee: {agency}; office: {city}; pay run: {weekday}"]
  interview:
    about: director
    texts: ["\"I owe everything to {troupe},\" says {director}, who learned the craft there and has since staged {n} productions.", "{director}, with {n} productions to date, came up through {troupe}."]
  history:
    about: troupe
    texts: ["{troupe} began in a {city} warehouse, founded by {founder}.", "When {founder} set up {troupe}, {city} had no company of its own."]
  rider:
    about: venue
    texts: ["{venue} in {city} has a {stage} stage and {n} dressing rooms.", "Tour notes, {city}: expect {n} dressing rooms at {venue}. The stage is {stage}, unlike {other_venue}."]
  takings:
    about: show
    revised: true
    texts: ["Front of house report, {date}. {show} took {amount} at the box office.", "{date} / {show} / gross {amount}"]
  call: {about: actor, times: [0, 1], texts: ["{actor} to wardrobe on {weekday} for a wig fitting, please.", "Flowers for {actor} are waiting at stage door."]}
filler: ["{topic} {remark}.", "Stage management noted on {weekday} that it {remark}.", "{topic} {remark}, as on the {city} tour."]
noise: ["Open workshop in {skill} this {weekday}, understudies welcome.", "Audiences in {city} are said to prefer a {genre}.", "{other_director} has agreed to judge the playwriting prize."]
questions:
  - {path: [announcement], answer: director, texts: ["Who directs {show}?", "Who is staging the {genre} set in {setting}?"]}
  - {path: [announcement, venue>rider], answer: stage, texts: ["What kind of stage will {show} open on?", "What is the stage layout of the house showing the {genre} set in {setting}?"]}
  - {path: [announcement, star>programme, agent>contact], answer: agency, texts: ["Which firm does the agent of the lead in {show} work for?", "Which agency employs the agent of the star of the {genre} set in {setting}?"]}
  - {path: [announcement, understudy>programme, agent>contact, agency>remittance], answer: city, texts: ["Where is the office of the firm whose agent represents the understudy in {show}?", "In which city is the agency of the agent of the cover in the {genre} set in {setting}?"]}
  - {path: [announcement, director>interview, troupe>history], answer: founder, texts: ["Who founded the company where the director of {show} started out?", "Who started the troupe that trained the director of the {genre} set in {setting}?"]}
  - {path: [announcement, director>interview, troupe>history, founder>interview], answer: n, texts: ["How many productions has the founder of the company that trained the director of {show} staged?", "The director of the {genre} set in {setting} came up through a troupe. How many shows has its founder put on?"]}
  - {path: [programme, agent>contact, agency>remittance], answer: weekday, texts: ["On which day do we pay the firm of {actor}'s agent?", "When do we pay the agency whose agent represents the {city}-trained performer known for {skill}?"]}
  - {path: [programme, actor>announcement.star, venue>rider], answer: city, texts: ["In which city does the show starring {actor} open?", "Where is the house in which the {city}-trained actor known for {skill} plays the lead?"]}
  - {path: [announcement, show>takings], answer: amount, pick: latest, texts: ["What were the most recent takings of the {genre} set in {setting}?", "Latest gross, show starring {star}"]}
  - {path: [announcement, show>takings], answer: amount, pick: earliest, texts: ["What did the {genre} directed by {director} take on its first reported night?", "What is the earliest box office figure for the {genre} set in {setting}?"]}
  - {path: [announcement, star>programme, agent>contact], answer: agency, texts: ["Are the agents of the leads in {show} and {show2} at the same firm?", "Do the stars of {show} and {show2} have agents at one agency?"]}
  - {path: [announcement, venue>rider], answer: n, texts: ["Which plays in the house with more dressing rooms, {show} or {show2}?", "Compare the number of dressing rooms at the venues of {show} and {show2}."]}
