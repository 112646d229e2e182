"""The Run page's form names its own controls, and keeps its draft."""

from tests.helpers.app import healthy, shown, start, visit


def test_messages_name_controls_on_this_page():
    app = visit(start(), "Run")
    assert "360 calls to make" in shown(app)
    healthy(app.text_input[1].set_value("pass").run())
    assert app.error[0].value.startswith("“Labels, the best first” needs two")
    healthy(app.segmented_control[0].set_value("The better of two").run())
    assert "output_1 and output_2" in app.info[0].value


def test_the_draft_and_its_caps_outlast_other_changes_and_a_change_of_page():
    app = visit(start(), "Run")
    healthy(app.number_input[0].set_value(20).run())
    healthy(app.text_area[0].set_value("Be strict.").run())
    healthy(app.toggle[0].set_value(True).run())
    visit(visit(app, "Overview"), "Run")
    assert (app.number_input[0].value, app.text_area[0].value) == (20, "Be strict.")
