# A regional television network: viewer complaints, episodes, series, music and transmitters.
linked: true
things: {complaint: 'VC#99999|aud-999999', episode: ^^^^999^ 0.15, series: <Word> Tonight|Inside <Word>|The <Family> Hour 0.8, cue: mus_%%%%%% 0.5, publisher: company 0.8, channel: <Word> TV|<Word> One 0.85, mast: <Word> Hill 0.6, person: person 0.9}
roles: {handler: person, editor: person, producer: person, manager: person, engineer: person}
aliases: {person: {mail: address}}
lists:
  gripe: [strong language // swearing, flashing images // strobing, late subtitles // lagging captions, political bias, loud music, product placement // covert advertising]
  viewer: [teacher, farmer, nurse, councillor, student, taxi driver, vicar]
  subject: [beekeeping // bees, flood defences, night markets, school meals, lighthouses, rural buses, allotments]
  form: [documentary, panel debate, phone-in, live special, investigation]
  slot: [breakfast, lunchtime, teatime, peak, late night]
  territory: [worldwide, Europe only, domestic only, the Americas, Asia-Pacific]
  kit: [Radio mics, Camera batteries, Talkback packs, Autocue tablets]
  plea: [must be signed out, go back on charge overnight, stay in the gallery, are counted monthly]
records:
  complaint:
    about: complaint
    texts:
      - "A {viewer} rang the duty line about {gripe} in episode {episode}. Logged as {complaint}; {handler} will reply."
      - "ref {complaint}\nprog no: {episode}\nissue: {gripe}\ncaller: {viewer}\nhandler: {handler.mail}"
      - "To: {handler.mail}\nSubject: {complaint}\n\nOne for you to answer. A {viewer} watched {episode} and is cross about {gripe}."
  episode:
    about: episode
    texts:
      - "{episode}, the {form} on {subject}, was made for {series}. {editor} edited it, with music cue {cue} under the credits."
      - "INGEST ok id={episode} series='{series}' type='{form}' topic='{subject}' music={cue} editor={editor.mail}"
      - "[edit-suite] {editor}: locked my cut of the {subject} {form} for {series}, it's {episode}. went with {cue} for music"
  series:
    about: series
    texts: ["{series} goes out on {channel} in the {slot} slot. {producer} produces it on a budget of {amount}.", "Series: {series}\nChannel: {channel}\nSlot: {slot}\nProducer: {producer.mail}\nBudget: {amount}", "We've renewed {series} for {channel} at {slot}, with {amount} to spend and {producer} producing."]
  licence:
    about: cue
    revised: true
    texts: ["Licence of {date}: {publisher} clears cue {cue}, {territory}, for a fee of {amount}.", "{date} | {cue} | publisher {publisher} | territory {territory} | fee {amount}", "Rights desk, {date}. New terms for {cue} from {publisher}: {territory}, and we pay {amount}."]
  publisher:
    about: publisher
    texts: ["{publisher}, music publishers in {city}, want cue sheets within {n} days of broadcast.", "Publisher: {publisher}\nBased: {city}\nCue sheets due: {n} days"]
  channel:
    about: channel
    texts: ["{channel} is played out from {city}, sits at number {n} in the guide and uses the {mast} transmitter.", "service={channel} playout={city} guide_no={n} transmitter={mast}"]
  mast:
    about: mast
    texts: ["The {mast} transmitter radiates {n} kW. Its engineer is {engineer}.", "Site: {mast}\nPower: {n} kW\nEngineer: {engineer.mail}"]
  staff:
    about: person
    texts: ["{person} <{person.mail}>\n{city} office, x{n}\nLine manager: {manager}", "{person} works for {manager} in the {city} office. Extension {n}, mail {person.mail}."]
staffed: true
filler: ["{kit} {plea}.", "From {weekday}, {kit} {plea}."]
noise: ["The {city} studio is being relit on {weekday}.", "{other_person} is pitching something on {subject}. {kit} {plea}."]
questions:
  - {path: [episode], answer: editor, texts: ["Who edited {episode}?", "Who cut the {form} on {subject}?"]}
  - {path: [series], answer: slot, texts: ["When does {series} air?", "Which slot has {series} got?"]}
  - {path: [complaint, handler>staff], answer: n, texts: ["Extension of the handler of {complaint}?", "What do I dial for whoever is answering the {viewer} about {gripe}?"]}
  - {path: [episode, series>series], answer: channel, texts: ["Which channel shows {episode}?", "What channel carries the series with the {form} on {subject}?"]}
  - {path: [complaint, episode>episode], answer: subject, texts: ["What was the programme in {complaint} about?", "A {viewer} objected to {gripe}. What was the episode's topic?"]}
  - {path: [complaint, episode>episode, series>series], answer: producer, texts: ["Who produces the series behind {complaint}?", "Who produces the show a {viewer} reported for {gripe}?"]}
  - {path: [complaint, episode>episode, editor>staff], answer: city, texts: ["Where is the editor of the episode in {complaint} based?", "A {viewer} noticed {gripe}. Which office is the editor in?"]}
  - {path: [complaint, handler>staff, manager>staff], answer: n, texts: ["{complaint} is overdue. What extension is the handler's boss on?", "Extension of the manager of whoever handles {complaint}?"]}
  - {path: [episode, series>series, channel>channel], answer: n, texts: ["What guide number do I tune to for {episode}?", "Guide number of the channel whose series ran the {form} on {subject}?"]}
  - {path: [episode, series>series, producer>staff], answer: n, texts: ["What's the extension of the series producer for {episode}?", "I have a query on the {subject} {form}. What's the producer's extension?"]}
  - {path: [series, channel>channel, mast>mast], answer: engineer, texts: ["{series} dropped off air. Who's the transmitter engineer?", "Who looks after the mast of the channel that shows {series}?"]}
  - {path: [episode, episode>complaint.episode, handler>staff], answer: city, texts: ["Which office is answering the complaint about {episode}?", "Where is the handler of the complaint about the {form} on {subject}?"]}
  - {path: [complaint, episode>episode, series>series, channel>channel], answer: city, texts: ["Where was the programme in {complaint} played out from?", "Playout site for the channel where a {viewer} found {gripe}?"]}
  - {path: [complaint, episode>episode, series>series, producer>staff], answer: n, texts: ["Extension of the producer of the series whose episode drew {complaint}?", "A {viewer} complained of {gripe}. What do I dial for the producer?"]}
  - {path: [episode, series>series, channel>channel, mast>mast], answer: n, texts: ["How powerful is the transmitter that carries {episode}?", "How many kW is the mast of the channel airing the {form} on {subject}?"]}
  - {path: [series, channel>channel, mast>mast, engineer>staff], answer: city, texts: ["Where is the engineer for the transmitter of the channel showing {series}?", "Which office has the mast engineer for {series}?"]}
  - {path: [complaint, episode>episode, editor>staff, manager>staff], answer: city, texts: ["Where does the manager of the editor of the episode in {complaint} work?", "{complaint} was upheld. Which office is the editor's boss in?"]}
  - {path: [episode, series>series], answer: amount, texts: ["Whose series has the bigger budget, {episode} or {episode2}?", "Compare the series budgets for {episode} and {episode2}."]}
  - {path: [series, channel>channel], answer: mast, texts: ["Do {series} and {series2} share a transmitter?", "Which masts carry {series} and {series2}?"]}
  - {path: [complaint, episode>episode, cue>licence], answer: territory, pick: latest, texts: ["Where is the music in the episode under {complaint} now cleared?", "Latest licence territory for the music behind {complaint}?"]}
  - {path: [episode, cue>licence], answer: amount, pick: earliest, texts: ["What did we first pay for the music in {episode}?", "Original fee for the cue in the {form} on {subject}?"]}
  - {path: [licence, publisher>publisher], answer: n, pick: latest, texts: ["How soon does the current publisher of {cue} want cue sheets?", "Cue sheet deadline under the latest licence for {cue}?"]}
