"""The tabs of the Try page."""

import streamlit as st


def show_tab(name: str) -> None:
    st.session_state["wanted_try_tab"] = name
