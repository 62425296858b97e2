"""The operator's commands for tenants: keys, usage and deletion."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from hopscout.cli.options import AsJson, Config, Url, connect, load_settings
from hopscout.cli.terminal import counted, err, line, out, print_json
from hopscout.errors import ConfigError, InvalidInput, NotFound
from hopscout.tenancy.file import read_tenants
from hopscout.tenancy.identity import Role
from hopscout.tenancy.keys import create_key, remove_tenant, revoke_key, revoke_other_keys

keys = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Create, list and revoke API keys.")
tenants = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Delete a tenant.")

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@keys.command()
def create(
    context: typer.Context,
    tenant: Annotated[str, typer.Option(help="The tenant. It is made if it is new.")],
    role: Annotated[Role, typer.Option(help="What the key may do.")] = Role.READER,
    principal: Annotated[list[str] | None, typer.Option(help="A name that ACLs grant to. Repeatable.")] = None,
    name: Annotated[str | None, typer.Option(help="A label, for the list.")] = None,
    expires: Annotated[str | None, typer.Option(help="A time such as 2031-01-31T12:00Z, or a span: 90d, 12h.")] = None,
    acts_for_users: Annotated[bool, typer.Option("--acts-for-users", help="Let it name any principals.")] = False,
    config: Config = None,
) -> None:
    """Print a new key. It is shown this once: the tenants file keeps only its hash."""
    grants = {"role": role, "principals": principal or (), "name": name, "acts_for_users": acts_for_users}
    expiry = None if expires is None else _expiry(expires)
    out.print(create_key(_tenants_file(context, config), tenant, expires=expiry, **grants))


@keys.command("list")
def list_keys(
    context: typer.Context,
    tenant: Annotated[str | None, typer.Option(help="Only this tenant's.")] = None,
    as_json: AsJson = False,
    config: Config = None,
) -> None:
    """List the keys by id. This also checks the tenants file."""
    path = _tenants_file(context, config)
    found = [(owner, key) for owner, key in read_tenants(path).keys_by_hash.values() if tenant in (None, owner)]
    if as_json:
        rows = [{"tenant": o, "state": k.state, **k.model_dump(mode="json", exclude={"sha256"})} for o, k in found]
        return print_json({"keys": rows})
    if not found:
        err.print(line(f"No such keys in {path}"))
    width = max((len(owner) for owner, _ in found), default=0)
    for owner, key in found:
        notes = [key.name, ", ".join(key.principals), key.acts_for_users and "acts for users"]
        notes.append(f"until {key.expires.isoformat()}" if key.expires else None)
        details = "; ".join(note for note in notes if note)
        out.print(line((key.id, "bold"), f"  {owner:<{width}}  {key.role:<6}  {key.state:<7}  {details}".rstrip()))


@keys.command()
def revoke(
    context: typer.Context,
    key: Annotated[str, typer.Argument(help="The key's id, or the key itself.")],
    config: Config = None,
) -> None:
    """Revoke a key. A running service refuses it from the next request."""
    out.print(line(f"Revoked {revoke_key(_tenants_file(context, config), key.strip())}"))


@tenants.command()
def delete(
    context: typer.Context,
    tenant: Annotated[str, typer.Argument(help="The tenant.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    config: Config = None,
    url: Url = None,
) -> None:
    """Revoke a tenant's keys, drop all its collections, and take it out of the tenants file."""
    path = _tenants_file(context, config)
    if tenant not in read_tenants(path).tenants:
        raise NotFound(f"There is no tenant {tenant!r} in {path}")
    if not yes:
        typer.confirm(f"Delete the tenant {tenant!r} and all its documents?", abort=True, err=True)
    # With a key, this works alike on the stores themselves and through a service that owns them.
    key = create_key(path, tenant, role=Role.ADMIN, name="tenants delete", expires=_expiry("10m"))
    with connect(context, config, url, api_key=key) as hopscout:
        if hopscout.usage().tenant != tenant:  # one with no authentication would erase its tenant `default`
            raise ConfigError(f"The service does not use {path}, so nothing was deleted")
        revoke_other_keys(path, tenant, spared=key)
        dropped = hopscout.erase_tenant()
    remove_tenant(path, tenant)
    out.print(line(f"Deleted the tenant {tenant} and {counted(len(dropped), 'collection')}"))


def usage(context: typer.Context, as_json: AsJson = False, config: Config = None, url: Url = None) -> None:
    """Show what the caller's tenant has used of a running service, and its quotas."""
    with connect(context, config, url) as hopscout:
        used = hopscout.usage()
    if as_json:
        return print_json(used)
    out.print(line((used.tenant, "bold"), f" since {used.since.isoformat()}"))
    for name, count in used.model_dump(exclude={"tenant", "since", "operations", "quotas"}, exclude_none=True).items():
        out.print(f"{name:<32}{count:>14,}")
    for name, quota in used.quotas.items():
        out.print(f"{'quota ' + name:<32}{'none' if quota is None else f'{quota:,}':>14}")
    for name, each in used.operations.items():
        out.print(
            line(f"{name:<32}{each.requests:>14,}", (f"  {each.refused:,} refused, {each.failed:,} failed", "dim"))
        )


def _tenants_file(context: typer.Context, config: Path | None) -> Path:
    if (path := load_settings(context, config).auth.tenants_file) is None:
        raise ConfigError(
            "Name the tenants file in HOPSCOUT_AUTH__TENANTS_FILE or auth.tenants_file; it need not exist"
        )
    return path


def _expiry(given: str) -> datetime:
    now = datetime.now(UTC)
    try:
        if span := re.fullmatch(r"(\d+)([smhd])", given):
            moment = now + timedelta(**{_UNITS[span[2]]: int(span[1])})
        else:
            moment = datetime.fromisoformat(given)
    except (ValueError, OverflowError):
        raise InvalidInput("Write --expires as a time such as 2031-01-31T12:00Z, or as a span: 90d, 12h, 30m") from None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if moment <= now:
        raise InvalidInput("--expires is not in the future")
    return moment
