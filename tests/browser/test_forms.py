"""The small forms that manage people and datasets."""

from playwright.sync_api import expect

from tests.support import faces_zip


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_invited_person_joins_and_is_given_a_dataset(page, server, browser):
    dataset = server.upload(faces_zip(2), "Shared faces")
    page.goto("/account/")
    with page.expect_response("**/api/people/") as invitation:
        click(page, "Invite someone")
    guest = browser.new_page()
    guest.goto(invitation.value.json()["link"])
    for field, text in [("username", "guest"), ("password1", "a guest's secret"), ("password2", "a guest's secret")]:
        guest.locator(f"[name={field}]").fill(text)
    guest.keyboard.press("Enter")
    expect(guest.get_by_text("No datasets yet")).to_be_visible()

    page.goto(f"/datasets/{dataset}/settings/")
    page.get_by_label("User name").fill("guest")
    click(page, "Add member")
    expect(page.locator("tbody tr")).to_have_count(2)
    guest.reload()
    expect(guest.get_by_text("Shared faces")).to_be_visible()
    guest.close()


def test_a_dataset_is_published_renamed_and_deleted(page, server):
    dataset = server.upload(faces_zip(2))
    run = server.api.post("/api/runs/", json={"dataset": dataset, "method": "heatmap-net"}).json()["id"]
    server.finished(f"/api/runs/{run}/")
    page.goto(f"/datasets/{dataset}/leaderboard/")
    click(page, "Publish")
    expect(page.get_by_role("link", name="the public link")).to_be_visible()

    page.goto(f"/datasets/{dataset}/settings/")
    page.locator("[name=name]").fill("Renamed")
    click(page, "Rename")
    expect(page.get_by_role("heading", name="Renamed")).to_be_visible()
    page.wait_for_load_state()
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Delete this dataset")
    page.wait_for_url("/")
    assert server.api.get(f"/api/datasets/{dataset}/").status_code == 404
