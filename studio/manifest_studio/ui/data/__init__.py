"""The tabs of the Data page."""

import streamlit as st


def show_tab(name: str) -> None:
    st.session_state["wanted_data_tab"] = name
