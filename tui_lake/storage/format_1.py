"""Bringing what was stored in format 1 up to the present format."""

from typing import Any

from tui_lake.config import Config, Scale, resolve


def upgraded_about(about: dict[str, Any]) -> dict[str, Any]:
    """Format 1 listed the names of the chosen settings, and kept their values with the rest."""
    for moment in (about["position"], about["origin"]):  # The first goal's episode was not kept.
        episodes, goals = moment[1:3]
        moment.append(-1 if goals else episodes)
    request = {name: about["settings"][name] for name in about["given"]}
    return about | {
        "request": request,
        "settings": resolve(Config()).values() | about["settings"],
    }


def pinned_request(request: Config, scale: Scale) -> Config:
    """Ask for what this request came to under format 1, whose sweeps stored only requests."""
    then = resolve(request, _scale_then(request, scale), suit=_defaults_then).in_use()
    return request if then == resolve(request, scale).in_use() else Config(**then).without("seed")


def _scale_then(request: Config, scale: Scale) -> Scale:
    if "Blackjack" in str(request.env):  # It had no model.
        return Scale(scale.states, scale.actions, scale.max_steps, stepped=True, takes=scale.takes)
    # Only the lake, the cliff and the taxi had defaults of their own, and only they can slip.
    known = "slippery" in scale.takes
    return scale._replace(
        sparse=scale.sparse and known, steady=scale.steady and known, paid_at_end=False, hints={}
    )


def _defaults_then(values: dict[str, Any], request: Config, scale: Scale) -> dict[str, Any]:
    learner, is_default = values["learner"], values["preset"] == "default"
    suited = {"open_mind": 0.007, **(learner.defaults if is_default else {})}
    if scale.sparse and values["gamma"] > 0.999:
        suited["initial_value"] = 0.0
    if any(name.startswith("alpha") and name != "alpha_cooling" for name in request):
        return suited
    alpha: float = {**values, **suited}["alpha"]
    suited["alpha_cooling"] = values["steps"]
    if not learner.learns_values:
        suited["alpha"] = alpha / max(1.0, scale.largest_reward)
    elif scale.steady and is_default:
        suited |= {"alpha": 10 * alpha, "alpha_span": suited.get("alpha_span", 5000) // 10}
    return suited
