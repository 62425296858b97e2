# A secondary school's office: pupils, forms, tutors, classrooms and parents.
things: {pupil: person, form: "9^~|Y9-<Word> 0.6", tutor: "Mr <Family>|Ms <Family>|Dr <Family>", room: "^-999|^^9.99", block: "<Word> Wing|<Family> Hall 0.6", contact: address}
lists:
  instrument: [cello, trumpet, flute, drums, piano, clarinet, guitar]
  club: [chess, robotics, drama, netball, gardening, debating]
  subject: [geography, chemistry, French, history, mathematics, art, computing]
  relation: [mother, father, aunt, grandfather, foster carer]
  topic: [The lunch menu, Sports day, The uniform list, Parents' evening, The homework timetable, The bus queue]
  remark: [was mentioned in assembly, is the same as last term, will be in the newsletter, goes to the governors next, needs two more volunteers]
records:
  admission:
    about: pupil
    texts:
      - "{pupil} from {city} is in form {form}, plays the {instrument} and goes to {club} club."
      - "Pupil: {pupil}\nHome town: {city}\nForm: {form}\nInstrument: {instrument}\nClub: {club}"
      - "Form {form} welcomes a {instrument} player from {city}, {pupil}, who has joined {club} club."
  register:
    about: form
    texts: ["Form {form} has {n} pupils and its tutor is {tutor}.", "| form {form} | tutor {tutor} | {n} pupils |", "{tutor} is tutor to the {n} pupils of form {form} this year."]
  timetable:
    about: tutor
    texts: ["{tutor} teaches {subject} in room {room}.", "Subject: {subject}\nTeacher: {tutor}\nRoom: {room}", "office: where is {subject} this term?\n{tutor}: I teach it in room {room}"]
  classroom:
    about: room
    texts: ["Room {room} is in {block} and has {n} seats.", "room={room} building=\"{block}\" seats={n}"]
  building:
    about: block
    texts: ["The building {block} is cleaned every {weekday}.", "Cleaning day: {weekday}\nBuilding: {block}"]
  attendance:
    about: form
    revised: true
    texts: ["{date}: form {form} had {n} late marks.", "Late marks for form {form}, counted on {date}: {n}."]
  consent:
    about: pupil
    texts: ["From: {contact}\nSubject: trip consent\n\nI give consent for {pupil} to go on the trip.", "Trip consent for {pupil} was sent from {contact}."]
  family:
    about: contact
    texts: ["The address {contact} belongs to a pupil's {relation}, who works in {city}.", "Contact: {contact}\nRelation: {relation}\nWorks in: {city}"]
filler: ["{topic} {remark}.", "The office said on {weekday} that it {remark}.", "{topic} {remark}, according to {colleague}."]
noise: ["This week {club} club moves to {weekday}.", "Form tutors should remind pupils that {instrument} lessons start on {date}.", "Spare {subject} books are in the staff room. {topic} {remark}."]
questions:
  - {path: [admission], answer: form, texts: ["Which form is {pupil} in?", "{pupil} form"]}
  - {path: [admission, form>register], answer: tutor, texts: ["Who is the tutor of the form that {pupil} is in?", "Who is the form tutor of the pupil from {city} who plays the {instrument}?"]}
  - {path: [admission, form>register, tutor>timetable], answer: subject, texts: ["What subject does the tutor of {pupil}'s form teach?", "What does the form tutor of the {instrument} player from {city} in {club} club teach?"]}
  - {path: [admission, form>register, tutor>timetable, room>classroom], answer: block, texts: ["Which building has the room where the tutor of {pupil}'s form teaches?", "A pupil from {city} plays the {instrument} and goes to {club} club. In which building is the room where their form tutor teaches?"]}
  - {path: [register, tutor>timetable, room>classroom, block>building], answer: weekday, texts: ["On which day is the building cleaned that has the room where the tutor of form {form} teaches?", "Cleaning day for the building where form {form}'s tutor teaches?"]}
  - {path: [admission, pupil>consent, contact>family], answer: relation, texts: ["Which relation sent the trip consent for the pupil from {city} who plays the {instrument}?", "What relation owns the address that gave trip consent for the {instrument} player from {city} in {club} club?"]}
  - {path: [consent, pupil>admission, form>register], answer: tutor, texts: ["Who is the form tutor of the pupil whose trip consent came from {contact}?", "{contact} sent trip consent for a pupil. Who is the tutor of that pupil's form?"]}
  - {path: [classroom, room>timetable.room, tutor>register.tutor], answer: form, texts: ["Which form is tutored by the teacher who uses the room with {n} seats in {block}?", "A room in {block} has {n} seats. Of which form is its teacher the tutor?"]}
  - {path: [admission, form>register], answer: n, texts: ["Whose form has more pupils, {pupil}'s or {pupil2}'s?", "Is {pupil} in a bigger form than {pupil2}?"]}
  - {path: [admission, form>register, tutor>timetable], answer: subject, texts: ["Do the form tutors of {pupil} and {pupil2} teach the same subject?", "Which subjects do the tutors of {pupil}'s form and {pupil2}'s form teach?"]}
  - {path: [admission, form>attendance], answer: n, pick: latest, texts: ["What is the latest count of late marks for the form that {pupil} is in?", "How many late marks did the form of the {instrument} player from {city} have most recently?"]}
  - {path: [consent, pupil>admission, form>attendance], answer: n, pick: earliest, texts: ["What was the first count of late marks for the form of the pupil whose consent came from {contact}?", "{contact} gave trip consent for a pupil. How many late marks did that pupil's form have at the earliest count?"]}
