"""The least that a Streamlit page can do between a key press and a message."""

import streamlit as st

text = st.text_area("Description")
st.text(f"it has {len(text.split())} words")
