"""The notebook for exercise 4 teaches a network's cost, backpropagation, and training."""

from thetalab.homework.notebooks.cells import Cell, code, how_to, scores, see, setup, text
from thetalab.locale import _


def cells(app: str) -> list[Cell]:
    return [*slope(app), *cost(), *backpropagation(app), *training(app)]


def slope(app: str) -> list[Cell]:
    return [
        text(
            "# " + _("Exercise 4: training a neural network"),
            _("You will write three short functions. Together they train the network that you ran in exercise 3."),
            how_to(),
        ),
        setup(app),
        text(
            "## 1. " + _("The sigmoid’s slope"),
            r"$$g'(z) = g(z) \, (1 - g(z))$$",
            _("You wrote the sigmoid in exercise 3, so here it is given."),
        ),
        code("""
            from nncore import sigmoid


            def sigmoid_gradient(z):
                slope = ...
                return slope


            check("sigmoid_gradient", sigmoid_gradient)
        """),
    ]


def cost() -> list[Cell]:
    return [
        text(
            "## 2. " + _("The network’s cost"),
            _(
                "An optimiser wants one flat vector, so `params` holds Θ⁽¹⁾ and then Θ⁽²⁾, row by row. Y has one row "
                "for each of the m examples, with a 1 in the column of its class and 0 in the other K − 1."
            ),
            r"$$J = -\frac{1}{m} \sum_{i=1}^{m} \sum_{k=1}^{K} \Big[ Y_{ik} \log h_{ik} + (1 - Y_{ik}) "
            r"\log (1 - h_{ik}) \Big] + \frac{\lambda}{2m} \sum \theta^2$$",
            _("The last sum takes every weight of both matrices, except the biases in column 0."),
        ),
        code(f"""
            def matrices(params, inputs, hidden, num_labels):
                cut = hidden * (inputs + 1)
                return params[:cut].reshape(hidden, inputs + 1), params[cut:].reshape(num_labels, hidden + 1)


            def network_cost(params, inputs, hidden, num_labels, X, y, lam):
                Theta1, Theta2 = matrices(params, inputs, hidden, num_labels)
                m, Y = len(X), np.eye(num_labels)[y]
                a1 = with_ones(X)
                h = ...  # (m, K)
                h = np.clip(h, 1e-15, 1 - 1e-15)  # {_("This keeps log away from 0.")}
                loss = ...  # {_("The first part of J.")}
                penalty = ...  # {_("The second part of J.")}
                return loss + penalty


            check("network_cost", network_cost)
        """),
    ]


def backpropagation(app: str) -> list[Cell]:
    return [
        text(
            "## 3. " + _("Backpropagation"),
            _("The error δ starts at the outputs and flows back. Examples are rows, and ⊙ multiplies entry by entry."),
            r"$$\delta^{(3)} = h - Y \qquad \delta^{(2)} = (\delta^{(3)} \, \Theta^{(2)}) \odot g'(z^{(2)}) \qquad"
            r" D^{(j)} = \frac{1}{m} (\delta^{(j+1)})^T a^{(j)} + \frac{\lambda}{m} \Theta^{(j)}$$",
            _("A bias unit has no δ, so leave column 0 of Θ⁽²⁾ out of δ⁽²⁾. Column 0 of D has no λ term."),
            see(_("See δ flow back step by step"), app, "/backward?view=network"),
        ),
        code(f"""
            def network_gradient(params, inputs, hidden, num_labels, X, y, lam):
                Theta1, Theta2 = matrices(params, inputs, hidden, num_labels)
                m, Y = len(X), np.eye(num_labels)[y]
                a1 = with_ones(X)
                z2 = a1 @ Theta1.T
                a2 = with_ones(sigmoid(z2))
                h = sigmoid(a2 @ Theta2.T)
                delta3 = ...  # (m, K)
                delta2 = ...  # (m, hidden)
                D1 = ...  # {_("In the shape of Theta1, without the λ term.")}
                D2 = ...
                D1[:, 1:] += ...  # {_("The λ term.")}
                D2[:, 1:] += ...
                return np.concatenate([D1.ravel(), D2.ravel()])


            check("network_gradient", network_gradient)
        """),
    ]


def training(app: str) -> list[Cell]:
    return [
        text(
            "## 4. " + _("Train it"),
            _(
                "The weights start small and random, because equal weights would keep all hidden units equal. "
                "Training takes some seconds. Expect about 93%. The picture shows what each hidden unit looks for: "
                "blue weights are positive and orange ones negative."
            ),
            see(_("See why equal weights stay equal"), app, "/backward?view=twins"),
        ),
        code(f"""
            sizes = 400, 25, 10
            start = np.random.default_rng(0).uniform(-0.12, 0.12, nncore.count_weights(sizes))
            given = (*sizes, X, y, 1.0)
            found = minimize(network_cost, start, given, "L-BFGS-B", network_gradient, options={{"maxiter": 100}})
            net = nncore.Network(matrices(found.x, *sizes))
            {scores("net.predict(X_test)")}
            show(net)
        """),
        text(
            _("To draw digits for your own network, first save it:"),
            '`thetalab.write_weights(net, "mine.npz")`',
            see(_("Open that file on the Files page"), app, "/files"),
        ),
    ]
