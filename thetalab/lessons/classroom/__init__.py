"""The class: students follow the teacher, and answer the teacher’s questions."""
