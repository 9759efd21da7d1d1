"""The OpenAPI document, generated from the routes' own types."""

from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core.core_schema import TupleSchema

from tellmark.http.exchange import NDJSON
from tellmark.http.routes import OPERATIONS, Operation
from tellmark.schema import ErrorReply, Report

_REFERENCE = "#/components/schemas/{model}"
_BYTES: dict[str, Any] = {"schema": {"type": "string", "format": "binary"}}


class _PlainArrays(GenerateJsonSchema):
    """Tools stumble on `prefixItems`, and every tuple here is a pair of one type."""

    def tuple_schema(self, schema: TupleSchema) -> JsonSchemaValue:
        described = super().tuple_schema(schema)
        described["items"] = described.pop("prefixItems")[0]
        return described


def openapi_document() -> dict[str, Any]:
    models = [m for each in OPERATIONS for m in (each.body, each.reply, ErrorReply) if m]
    _, schemas = models_json_schema(
        [(m, "validation") for m in models], ref_template=_REFERENCE, schema_generator=_PlainArrays
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tellmark", "version": version("tellmark")},
        "paths": {
            path: {each.method.lower(): _describe(each) for each in OPERATIONS if each.path == path}
            for path in dict.fromkeys(each.path for each in OPERATIONS)
        },
        "components": {"schemas": schemas["$defs"]},
    }


def _describe(operation: Operation) -> dict[str, Any]:
    content = _json(operation.reply) if operation.reply else {"image/png": _BYTES}
    if operation.reply is Report:
        content[NDJSON] = {"schema": {"type": "string"}}
    described: dict[str, Any] = {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__,
        "responses": {
            "200": {"description": "Done.", "content": content},
            "default": {"description": "Refused.", "content": _json(ErrorReply)},
        },
    }
    if operation.body:
        described["requestBody"] = {"required": True, "content": _json(operation.body)}
    if operation.query:
        described["requestBody"] = {
            "required": True,
            "content": {"application/octet-stream": _BYTES},
        }
        described["parameters"] = [
            {"name": name, "in": "query", "schema": schema}
            for name, schema in operation.query.model_json_schema()["properties"].items()
        ]
    return described


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}}}
