"""The gate page as it is usually built: `st.slider`, a full rerun, and `st.pyplot`."""

import numpy as np
import streamlit as st
from matplotlib.figure import Figure

theta = np.array([st.slider(f"θ{i}", -50.0, 50.0, start, 0.5) for i, start in enumerate((-30.0, 20.0, 20.0))])
rows = np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])
z, along, axis = rows @ theta, np.linspace(-40, 40, 200), np.linspace(-0.3, 1.3, 60)

figure = Figure(figsize=(9, 3))
curve, plane = figure.subplots(1, 2)
curve.plot(along, 1 / (1 + np.exp(-along)))
curve.scatter(z, 1 / (1 + np.exp(-z)))
plane.imshow(1 / (1 + np.exp(-theta[0] - theta[1] * axis - theta[2] * axis[:, None])), origin="lower")
st.pyplot(figure)
st.table({"x₁": rows[:, 1], "x₂": rows[:, 2], "z": z, "h(x)": 1 / (1 + np.exp(-z))})
