"""Reads a manifest as KubeRay and Ray would."""

import yaml
from ray._common.utils import import_attr
from ray.serve._private.api import call_user_app_builder_with_args_if_necessary
from ray.serve._private.build_app import build_app
from ray.serve.schema import ServeDeploySchema

from cluster import render


class Manifest:
    def __init__(self, values):
        self.text = render.render(values, render.TEMPLATE.read_text())
        self.objects = list(yaml.safe_load_all(self.text))
        self.service = self.find("RayService")
        self.cluster = self.service["spec"]["rayClusterConfig"]
        self.templates = [g["template"] for g in (self.cluster["headGroupSpec"], *self.cluster["workerGroupSpecs"])]
        self.serve = ServeDeploySchema.model_validate(yaml.safe_load(self.service["spec"]["serveConfigV2"]))
        (self.application,) = self.serve.applications

    def find(self, kind, name=""):
        return next(item for item in self.objects if item["kind"] == kind and item["metadata"]["name"].endswith(name))

    def deployments(self):
        builder = import_attr(self.application.import_path)
        application = call_user_app_builder_with_args_if_necessary(builder, self.application.args)
        built = build_app(application, name=self.application.name, make_deployment_handle=lambda *_: None)
        return {deployment.name: deployment for deployment in built.deployments}
