# A cluster of Penstock nodes on PostgreSQL and S3. See docs/how-to/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: penstock

resources:
  - nodes.yml
  - monitor.yml # needs the Prometheus Operator
  - scaling.yml # needs KEDA

images:
  - {name: penstock, newName: registry.example.com/penstock, newTag: 0.1.0}

# The map's name holds a hash of the config, so an edit is rolled out node by node, and stops at one that refuses it.
configMapGenerator:
  - name: penstock
    files: [penstock.yml]
