"""The notebook for exercise 3 teaches one-vs-all, and the forward pass of a trained network."""

from thetalab.homework.notebooks.cells import Cell, code, how_to, scores, see, setup, text
from thetalab.locale import _


def cells(app: str) -> list[Cell]:
    return [*digits(app), *one_neuron(app), *one_vs_all(app), *network(app), *softmax(app)]


def digits(app: str) -> list[Cell]:
    return [
        text(
            "# " + _("Exercise 3: reading handwritten digits"),
            _("You will write seven short functions. Together they train ten classifiers, and run a neural network."),
            how_to(),
        ),
        setup(app),
        text(
            "## 1. " + _("The digits"),
            _(
                "X has one row for each image. A row holds 20 × 20 = 400 pixels: 0 is paper, and ink is near 1. y "
                "holds the digit that each image shows."
            ),
            _(
                "Here an image is stored row by row, and the digit 0 has the label 0. The course’s own files store it "
                "column by column, and give 0 the label 10. `thetalab.read_dataset` converts them."
            ),
            see(_("See how an image becomes a row of X"), app, "/digits"),
        ),
        code(f"""
            # {_("Without replace=False, an image can come twice.")}
            rows = np.random.default_rng(0).choice(len(X), 100, replace=False)
            show(X[rows], y[rows])
        """),
    ]


def one_neuron(app: str) -> list[Cell]:
    return [
        text(
            "## 2. " + _("The sigmoid"),
            r"$$g(z) = \frac{1}{1 + e^{-z}}$$",
            _("`z` is an array of any shape. Use `np.exp`, and no loop."),
            see(_("See one sigmoid neuron compute AND"), app, "/?gate=AND"),
        ),
        code("""
            def sigmoid(z):
                g = ...
                return g


            check("sigmoid", sigmoid)
        """),
        text(
            "## 3. " + _("The cost J"),
            _(
                "One neuron answers h = g(θᵀx). In this section and the next, X has m rows and begins with a column "
                "of ones, so θ has n + 1 numbers. y holds only 0 and 1. λ, written `lam`, is the strength of "
                "regularisation."
            ),
            r"$$J = -\frac{1}{m} \sum_{i=1}^{m} \Big[ y^{(i)} \log h^{(i)} + (1 - y^{(i)}) \log (1 - h^{(i)}) \Big]"
            r" + \frac{\lambda}{2m} \sum_{j=1}^{n} \theta_j^2$$",
            _("The last sum is the penalty. It begins at j = 1: the bias θ₀ is not regularised."),
        ),
        code(f"""
            def cost(theta, X, y, lam):
                y = y.astype(float)  # {_("In uint8, −1 would be 255.")}
                h = ...  # (m,)
                h = np.clip(h, 1e-15, 1 - 1e-15)  # {_("This keeps log away from 0.")}
                loss = ...  # {_("The first part of J.")}
                penalty = ...  # {_("The second part of J.")}
                return loss + penalty


            check("cost", cost)
        """),
        text(
            "## 4. " + _("The gradient of J"),
            r"$$\frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_{i=1}^{m} (h^{(i)} - y^{(i)}) \, x_j^{(i)}"
            r" + \frac{\lambda}{m} \theta_j$$",
            _("For j = 0 there is no λ term. One matrix product gives the sum for every j."),
            see(_("See a neuron follow its gradient"), app, "/backward"),
        ),
        code(f"""
            def gradient(theta, X, y, lam):
                slopes = ...  # {_("(n + 1,), without the λ term.")}
                slopes[1:] += ...  # {_("The λ term.")}
                return slopes


            check("gradient", gradient)
        """),
    ]


def one_vs_all(app: str) -> list[Cell]:
    return [
        text(
            "## 5. " + _("One-vs-all"),
            _(
                "Train one neuron for each class k. Its label is 1 where y = k, and 0 for all other images. From here "
                "on, X comes without its column of ones."
            ),
            see(_("See the ten classifiers learn"), app, "/train?model=one-vs-all"),
        ),
        code(f"""
            def one_vs_all(X, y, num_labels, lam):
                X = with_ones(X)
                all_theta = np.zeros((num_labels, X.shape[1]))
                for k in range(num_labels):
                    is_k = ...  # {_("(m,), of 0 and 1.")}
                    all_theta[k] = minimize(cost, all_theta[k], (X, is_k, lam), method="L-BFGS-B", jac=gradient).x
                return all_theta


            check("one_vs_all", one_vs_all)
        """),
        text(_("The answer for an image is the class whose neuron gives the largest output.")),
        code("""
            def predict_one_vs_all(all_theta, X):
                X = with_ones(X)
                outputs = ...  # (m, 10)
                return outputs.argmax(axis=1)


            check("predict_one_vs_all", predict_one_vs_all)
        """),
        text(
            _(
                "Now train on the digits. This takes a few seconds. Expect about 94.7% on the images that it has "
                "seen, and 90.7% on the others. In the picture, blue weights are positive and orange ones negative."
            )
        ),
        code(f"""
            all_theta = one_vs_all(X, y, 10, lam=1.0)
            print("{_("Images that it has seen:")}", f"{{nncore.accuracy(y, predict_one_vs_all(all_theta, X)):.1%}}")
            {scores("predict_one_vs_all(all_theta, X_test)")}
            show(nncore.Network([all_theta]))
        """),
        text(
            _(
                "The neuron for “is it a 0?” is right more than 99% of the time. That is less than it seems: nine "
                "images in ten are not a 0, so always answering “no” scores 90%. Precision and recall tell you more."
            ),
            "- " + _("`precision`: of the images that were answered k, the share that are k."),
            "- " + _("`recall`: of the images that are k, the share that were answered k."),
        ),
        code("nncore.report(y_test, predict_one_vs_all(all_theta, X_test), 10)"),
    ]


def network(app: str) -> list[Cell]:
    return [
        text(
            "## 6. " + _("A neural network"),
            _("This network has 400 inputs, 25 hidden units and 10 outputs. It is already trained."),
            r"$$a^{(1)} = x \qquad a^{(2)} = g(\Theta^{(1)} a^{(1)}) \qquad h = g(\Theta^{(2)} a^{(2)})$$",
            _("Each layer gets its bias unit a₀ = 1 before the product. Examples are rows, so Θa becomes aΘᵀ."),
            see(_("See forward propagation step by step"), app, "/forward?exercise=1&step=0"),
        ),
        code(f"""
            Theta1, Theta2 = thetalab.load_model("network").thetas


            def predict(Theta1, Theta2, X):
                X = with_ones(X)
                a = ...  # {_("The hidden layer with its bias unit, (m, 26).")}
                a = ...  # (m, 10)
                return a.argmax(axis=1)


            check("predict", predict)
        """),
        text(
            _("Expect 94.4%. The picture shows the images that the network gets wrong, each with its answer."),
            see(_("Draw a digit of your own"), app, "/predictor?input=draw"),
        ),
        code(f"""
            answers = predict(Theta1, Theta2, X_test)
            {scores("answers")}
            show(X_test[answers != y_test], answers[answers != y_test])
        """),
    ]


def softmax(app: str) -> list[Cell]:
    return [
        text(
            "## 7. Softmax",
            _("The ten sigmoids do not sum to 1. The course’s current edition ends with softmax, whose scores do."),
            r"$$h_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$",
            _("`z` is one vector."),
        ),
        code(f"""
            def softmax(z):
                z = z - z.max()  # {_("This changes no score, and keeps e^z finite.")}
                scores = ...
                return scores


            check("softmax", softmax)
        """),
        text(
            "## " + _("What comes next"),
            _("The notebook for exercise 4 trains the network. To explore your own classifiers, first save them:"),
            '`thetalab.write_weights(nncore.Network([all_theta]), "mine.npz")`',
            see(_("Open that file on the Files page"), app, "/files"),
        ),
    ]
